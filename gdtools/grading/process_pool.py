"""Start the processes in which students' code runs, and hold them to their limits."""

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
from .channel import Broken, GradersEnd

MAX_MEMORY = 2 * 2**30
# Windows cannot fork, and on macOS it is unsafe once the system's own libraries are loaded.
FORKING = sys.platform == "linux"
# Only what Python needs in order to start and to find its libraries. The second line is Windows's.
_INHERITED = re.compile(
    "PATH|LANG|LC_(ALL|CTYPE)|TZ|CONDA_PREFIX|PYTHON(PATH|HOME|UTF8|NOUSERSITE)|(DY)?LD_LIBRARY_PATH"
    "|PATHEXT|SYSTEM(ROOT|DRIVE)|WINDIR|COMSPEC|PROGRAMDATA|USERNAME|PROCESSOR_ARCHITECTURE"
)
_START_UP = 120  # seconds, for a slow disk
_THREADS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")


class Lost(BaseException):
    """The student's process hung, grew too large or crashed."""

    def __init__(self, step: Any, reason: str) -> None:
        self.step, self.reason = step, reason


class Unstartable(BaseException):
    """No student is to blame for this, so it must not end up as a note on their row."""


class Host:
    """One `student` process. Where it forks, it serves one notebook after another."""

    def __init__(self, stop: Event) -> None:
        with ExitStack() as stack:
            folder = TemporaryDirectory(prefix="gdcourse-", ignore_cleanup_errors=True)
            home = stack.enter_context(folder)
            command = [sys.executable, "-P", "-m", f"{__package__}.student"]
            self.process = subprocess.Popen(
                command + ["fork"] * FORKING,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                cwd=home,
                env=_environment(home),
                start_new_session=True,
            )
            stack.enter_context(suppress(OSError))  # closing a pipe that has no reader
            stack.enter_context(self.process)
            watch = processes.Watch(self.process.pid, home, stop, MAX_MEMORY)
            self.watch = stack.enter_context(closing(watch))
            self.close = stack.pop_all().close


class Session(GradersEnd):
    """The grader's line to one notebook's process."""

    def __init__(self, host: Host, turn: Lock, is_shared: Callable[[Any], bool]) -> None:
        assert host.process.stdout and host.process.stdin
        super().__init__(host.process.stdout, host.process.stdin, is_shared)
        self._watch, self._turn = host.watch, turn
        self._seconds_left = math.inf

    def read_line(self) -> bytes:
        """Only this wait counts as the student's time, and not the judging or another's turn."""
        self._watch.deadline = time.monotonic() + self._seconds_left
        self._turn.release()
        try:
            return super().read_line()
        finally:
            self._seconds_left = self._watch.deadline - time.monotonic()
            self._watch.deadline = math.inf
            self._turn.acquire()

    def await_ready(self, after_ending: bool = False) -> bool:
        """Wait for a process to say that it is ready. Until then, the last one could be reading."""
        with suppress(Lost), self.step(None, _START_UP):
            if after_ending:
                self.send(["reply", None])
            return self.serve() == "ready"
        return False

    @contextmanager
    def step(self, step: Any, seconds: float) -> Iterator[None]:
        """Give the process so long for a step. If it is lost meanwhile, `Lost` names the step."""
        outer, self._seconds_left = self._seconds_left, seconds
        try:
            yield
        except Broken:
            if self._watch.late:
                raise Lost(step, f"timed out after {seconds:.3g} s") from None
            if self._watch.too_large:
                raise Lost(step, f"used over {MAX_MEMORY / 2**30:g} GiB of memory") from None
            raise Lost(step, "crashed Python") from None
        finally:
            self._seconds_left = outer


class Hosts:
    """The idle hosts, for any thread to take."""

    def __init__(self, is_shared: Callable[[Any], bool]) -> None:
        self._idle: list[Host] = []
        self._is_shared = is_shared
        # Running a solution diverts the whole process's output and warnings, and Python 3.11's
        # parser can fail if two threads are in it. So threads take turns.
        # Each gives up its turn while it waits for its student's process.
        self.turn = Lock()

    @contextmanager
    def session(self, stop: Event) -> Iterator[Session]:
        with self.turn:
            is_new, reusable = not self._idle, False
            host = Host(stop) if is_new else self._idle.pop()
            session = Session(host, self.turn, self._is_shared)
            try:
                if is_new and not session.await_ready():
                    raise Unstartable
                yield session
                if FORKING and len(host.watch.offspring()) == 1:  # the copy left nothing running
                    reusable = session.await_ready(after_ending=True)
            finally:
                if reusable:
                    self._idle.append(host)
                else:
                    host.close()

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()


def _environment(home: str) -> dict[str, str]:
    """Give the variables for a process that lives in `home`, and knows none of the teacher's."""
    for fonts in _font_lists():
        shutil.copy(fonts, home)
    return {
        **{name: value for name, value in os.environ.items() if _INHERITED.fullmatch(name)},
        **dict.fromkeys(["HOME", "USERPROFILE", "IPYTHONDIR", "MPLCONFIGDIR"], home),
        **dict.fromkeys(_THREADS, "1"),  # the other cores are marking too
        "PYTHONUSERBASE": site.getuserbase(),
        "MPLBACKEND": "agg",
        "PIP_NO_INDEX": "1",  # a leftover `!pip install` must not change the teacher's packages
    }


@cache
def _font_lists() -> list[Path]:
    """Find matplotlib's list of fonts, since making it afresh can take half a minute."""
    import matplotlib

    folder = Path(matplotlib.get_cachedir())
    if not any(folder.glob("fontlist-*.json")):
        import matplotlib.font_manager
    return list(folder.glob("fontlist-*.json"))
