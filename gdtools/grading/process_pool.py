"""Start and reuse the processes that run students' code, with time and memory limits."""

import math
import os
import re
import shutil
import site
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event, Lock
from typing import Any

from ..running import processes
from .channel import ChannelBroken, GraderEndpoint

MAX_MEMORY = 2 * 2**30
# Windows cannot fork, and on macOS it is unsafe once the system's own libraries are loaded.
USES_FORK = sys.platform == "linux"
# The variables that Python needs to start and find its libraries. The second line is for Windows.
_INHERITED_VARIABLES = re.compile(
    "PATH|LANG|LC_(ALL|CTYPE)|TZ|CONDA_PREFIX|PYTHON(PATH|HOME|UTF8|NOUSERSITE)|(DY)?LD_LIBRARY_PATH"
    "|PATHEXT|SYSTEM(ROOT|DRIVE)|WINDIR|COMSPEC|PROGRAMDATA|USERNAME|PROCESSOR_ARCHITECTURE"
)
_STARTUP_TIMEOUT = 120  # seconds, for a slow disk
_THREAD_COUNT_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")


class StepFailed(BaseException):
    """The student's process timed out, exceeded its memory limit or crashed during `step`."""

    def __init__(self, step: Any, reason: str) -> None:
        self.step, self.reason = step, reason


class ProcessStartError(BaseException):
    """Python did not start. As a `BaseException`, it is not recorded as a student's failure."""


class StudentProcess:
    """A running `student_process`. If it uses fork, it can be reused for further notebooks."""

    def __init__(self, stop: Event) -> None:
        with ExitStack() as stack:
            folder = TemporaryDirectory(prefix="gdcourse-", ignore_cleanup_errors=True)
            home = stack.enter_context(folder)
            command = [sys.executable, "-P", "-m", f"{__package__}.student_process"]
            self.process = subprocess.Popen(
                command + ["fork"] * USES_FORK,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                cwd=home,
                env=_environment(home),
                start_new_session=True,
            )
            stack.enter_context(suppress(OSError))  # closing a pipe that has no reader
            stack.enter_context(self.process)
            watchdog = processes.Watchdog(self.process.pid, home, stop, MAX_MEMORY)
            self.watchdog = stack.enter_context(closing(watchdog))
            self.close = stack.pop_all().close


class Connection(GraderEndpoint):
    """The grader's connection to the process that runs one notebook."""

    def __init__(
        self, student_process: StudentProcess, lock: Lock, is_importable: Callable[[Any], bool]
    ) -> None:
        process = student_process.process
        assert process.stdout and process.stdin
        super().__init__(process.stdout, process.stdin, is_importable)
        self._watchdog, self._lock = student_process.watchdog, lock
        self._seconds_left = math.inf

    def read_line(self) -> bytes:
        """Wait for a message with the lock released. Only this wait counts towards the timeout."""
        self._watchdog.deadline = time.monotonic() + self._seconds_left
        self._lock.release()
        try:
            return super().read_line()
        finally:
            self._seconds_left = self._watchdog.deadline - time.monotonic()
            self._watchdog.deadline = math.inf
            self._lock.acquire()

    def await_ready(self, end_notebook_first: bool = False) -> bool:
        """Return whether the process reports that it is ready for a notebook.

        Nothing may be sent before then, because the previous notebook's fork could still read it.
        """
        with suppress(StepFailed), self.step(None, _STARTUP_TIMEOUT):
            if end_notebook_first:
                self.send(["reply", None])
            return self.serve() == "ready"
        return False

    @contextmanager
    def step(self, step: Any, timeout: float) -> Iterator[None]:
        """Apply a timeout to one step, and raise `StepFailed` if the process ends during it."""
        outer_seconds_left, self._seconds_left = self._seconds_left, timeout
        try:
            yield
        except ChannelBroken:
            if self._watchdog.timed_out:
                raise StepFailed(step, f"timed out after {timeout:.3g} s") from None
            if self._watchdog.out_of_memory:
                raise StepFailed(step, f"used over {MAX_MEMORY / 2**30:g} GiB of memory") from None
            raise StepFailed(step, "crashed Python") from None
        finally:
            self._seconds_left = outer_seconds_left


class ProcessPool:
    """A pool of idle student processes, shared by the grading threads."""

    def __init__(self, is_importable: Callable[[Any], bool]) -> None:
        self._idle: list[StudentProcess] = []
        self._is_importable = is_importable
        # Running a solution redirects output and warnings for the whole process, and Python 3.11's
        # parser is not thread-safe. So a thread holds this lock except while it waits for its
        # student process.
        self.lock = Lock()

    @contextmanager
    def connect(self, stop: Event) -> Iterator[Connection]:
        with self.lock:
            is_new, reusable = not self._idle, False
            student_process = StudentProcess(stop) if is_new else self._idle.pop()
            connection = Connection(student_process, self.lock, self._is_importable)
            try:
                if is_new and not connection.await_ready():
                    raise ProcessStartError
                yield connection
                # Reuse the process only if the notebook's fork left no child process running.
                if USES_FORK and len(student_process.watchdog.descendants()) == 1:
                    reusable = connection.await_ready(end_notebook_first=True)
            finally:
                if reusable:
                    self._idle.append(student_process)
                else:
                    student_process.close()

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()


def _environment(home: str) -> dict[str, str]:
    """Return a minimal environment whose home and configuration folders are all `home`."""
    for fonts in _font_caches():
        shutil.copy(fonts, home)
    return {
        **{
            name: value
            for name, value in os.environ.items()
            if _INHERITED_VARIABLES.fullmatch(name)
        },
        **dict.fromkeys(["HOME", "USERPROFILE", "IPYTHONDIR", "MPLCONFIGDIR"], home),
        **dict.fromkeys(_THREAD_COUNT_VARIABLES, "1"),  # the other cores run other notebooks
        "PYTHONUSERBASE": site.getuserbase(),
        "MPLBACKEND": "agg",
        "PIP_NO_INDEX": "1",  # a leftover `!pip install` must not change the teacher's packages
    }


@cache
def _font_caches() -> list[Path]:
    """Return matplotlib's font cache files, which can take half a minute to rebuild."""
    import matplotlib

    folder = Path(matplotlib.get_cachedir())
    if not any(folder.glob("fontlist-*.json")):
        import matplotlib.font_manager
    return list(folder.glob("fontlist-*.json"))
