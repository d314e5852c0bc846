"""A hint to the C library's allocator, for work that needs large arrays batch after batch."""

from functools import cache

_KEPT_BYTES = 30 << 20


@cache
def keep_freed_memory() -> None:
    """Once it has freed a block this large, glibc keeps each batch's memory for the next one.

    Asking the kernel for it anew would take a sixth of the time. The block is never touched.
    """
    bytes(_KEPT_BYTES)
