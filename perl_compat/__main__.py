from perl_compat.cli import main

raise SystemExit(main())
