"""Giving back the memory that reading no longer needs."""

import pyarrow as pa


def release_memory() -> None:
    """Arrow keeps what columns of text have freed, where neither numpy nor a fit can use it."""
    pa.default_memory_pool().release_unused()
