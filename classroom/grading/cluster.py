"""Runs tasks on a Dask cluster, in place of this machine's workers."""

from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager

from ...algebra.errors import InputError


@contextmanager
def dask_cluster(address: str) -> Iterator[tuple[Executor, int]]:
    """With its number of threads."""
    try:
        from distributed import Client
        from distributed.comm.addressing import get_address_host_port
    except ImportError:
        raise InputError("--scheduler needs Dask. Install the package `distributed`.") from None
    try:
        get_address_host_port(address)  # a client that is given a malformed one hangs as it closes
        client = Client(address, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    with client:
        threads: dict[str, int] = client.nthreads()  # pyright: ignore[reportAssignmentType]
        yield client.get_executor(pure=False), max(sum(threads.values()), 1)
