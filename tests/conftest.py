"""Set-up for every test."""

import os
import signal
import sys

import pytest

from tests.browser import chromium
from tests.release import release, releases  # noqa: F401 (fixtures)

# The tests already fill every core, and NumPy's own threads would only fight them for it.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


@pytest.fixture(autouse=True, scope="session")
def ctrl_c():
    """Let child processes hear Ctrl-C, which a shell turns off for a job in the background."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.fixture
def forget_declarations():
    """Undo what a test's exercise files add to the registry and to the imported modules."""
    from gdcourse.exercises import registry  # NumPy must not load before its threads are set

    before = dict(registry)
    yield
    registry.clear()
    registry.update(before)
    for name in ("handout", "my_exercises", "rich"):
        sys.modules.pop(name, None)


@pytest.fixture(scope="session")
def browser():
    """One Playwright `Browser` for all the browser tests, driving the Chromium on PATH."""
    with chromium() as launched:
        yield launched
