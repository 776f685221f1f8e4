"""Run jobs in parallel, and enforce time and memory limits on child processes."""

import math
import os
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from threading import Event, Thread
from typing import TypeVar

import psutil
from tqdm import tqdm

MAX_WORKERS = 8
S = TypeVar("S")
T = TypeVar("T")


def run_in_parallel(work: Callable[[S, Event], T], items: Sequence[S]) -> list[T]:
    """Call `work(item, stop)` for each item in threads. An exception or Ctrl-C sets `stop`."""
    # A container or a shared server may allow fewer cores than the machine has.
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    pool, stop = ThreadPoolExecutor(min(cores or 1, MAX_WORKERS)), Event()
    try:
        jobs = [pool.submit(work, item, stop) for item in items]
        pending = set(jobs)
        with tqdm(total=len(jobs), unit="notebook", delay=2, leave=False) as progress:
            while pending:
                done, pending = wait(pending, 0.5)  # on Windows, Ctrl-C needs a timed wait
                for job in done:
                    job.result()
                progress.update(len(done))
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)
    return [job.result() for job in jobs]


class Watchdog:
    """Kills a process and its descendants when it exceeds a limit, on `stop`, or on `close`.

    `ipython_dir` is the process's unique IPYTHONDIR. Children inherit that variable, so it
    identifies even those that have detached.
    """

    def __init__(
        self, pid: int, ipython_dir: str, stop: Event, max_memory: float = math.inf
    ) -> None:
        self.deadline = math.inf  # a `time.monotonic` value, which the caller may change
        self.timed_out = self.out_of_memory = False
        self._process, self._pids_at_start = psutil.Process(pid), set(psutil.pids())
        self._ipython_dir, self._stop, self._max_memory = ipython_dir, stop, max_memory
        self._closed = Event()
        self._thread = Thread(target=self._monitor)
        self._thread.start()

    def descendants(self) -> list[psutil.Process]:
        try:
            return self._process.children(recursive=True)
        except psutil.Error:
            return []

    def close(self) -> None:
        self._closed.set()
        self._thread.join()

    def _monitor(self) -> None:
        while not (
            self.timed_out or self.out_of_memory or self._stop.is_set() or self._closed.wait(0.2)
        ):
            self.timed_out = time.monotonic() > self.deadline
            self.out_of_memory = (
                sum(map(_resident_memory, [self._process, *self.descendants()])) > self._max_memory
            )
        for process in [self._process, *self.descendants()]:
            with suppress(psutil.Error):
                process.kill()
        for pid in set(psutil.pids()) - self._pids_at_start:
            with suppress(psutil.Error):
                process = psutil.Process(pid)
                if process.environ().get("IPYTHONDIR") == self._ipython_dir:
                    process.kill()


def _resident_memory(process: psutil.Process) -> int:
    try:
        return process.memory_info().rss
    except psutil.Error:
        return 0
