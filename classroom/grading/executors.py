"""Where tasks run: on this machine's cores, or a Dask cluster. Both are a `concurrent.futures.Executor`."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing.process import BaseProcess

from ...algebra.errors import InputError


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else min(os.cpu_count() or 1, 61)


@contextmanager
def local_pool(workers: int) -> Iterator[tuple[Executor, int]]:
    """With its number of workers. On Linux they are forked, and so share the inputs that were made."""
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    others = set(multiprocessing.active_children())
    with ProcessPoolExecutor(workers, context, _follow_parent) as pool:
        try:
            pool.submit(int).result()  # forks now, before a progress bar starts its thread
            yield pool, workers
        except BaseException:  # an interruption should not wait for an endless loop to time out
            for worker in set(multiprocessing.active_children()) - others:
                worker.terminate()
            raise


@contextmanager
def dask_cluster(address: str) -> Iterator[tuple[Executor, int]]:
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


def _follow_parent() -> None:
    """A worker leaves Ctrl-C to its parent, and ends if the parent is killed."""

    def end_with(parent: BaseProcess) -> None:
        parent.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with, args=(multiprocessing.parent_process(),), daemon=True).start()
