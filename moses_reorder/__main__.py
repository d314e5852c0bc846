import sys

from moses_reorder.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
