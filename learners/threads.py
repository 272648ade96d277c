"""One thread for small matrix products: more are slower, and round differently."""

from contextlib import AbstractContextManager
from functools import cache

from threadpoolctl import ThreadpoolController


@cache
def _controller() -> ThreadpoolController:
    return ThreadpoolController()  # finding the libraries takes milliseconds


def one_thread() -> AbstractContextManager:
    return _controller().limit(limits=1, user_api="blas")
