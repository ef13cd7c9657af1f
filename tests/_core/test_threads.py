import numpy as np  # noqa: F401  (loads BLAS)
from threadpoolctl import threadpool_info, threadpool_limits

from reprec._core.threads import one_blas_thread


def blas_threads():
    return {x["num_threads"] for x in threadpool_info() if x["user_api"] == "blas"}


def test_the_callers_blas_setting_returns_when_the_last_of_overlapping_uses_ends():
    with threadpool_limits(2):
        before, first, second = blas_threads(), one_blas_thread(), one_blas_thread()
        first.__enter__()
        second.__enter__()
        first.__exit__(None, None, None)
        assert blas_threads() <= {1}
        second.__exit__(None, None, None)
        assert blas_threads() == before
