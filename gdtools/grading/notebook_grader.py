"""Mark one notebook, running it again if a step hangs or crashes, or if too little was run."""

import math
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from threading import Event
from typing import Any

from nbformat import NotebookNode

from ..running import code_cells, notebooks, scratch
from ..running.statements import CHECK
from . import dependencies, traces
from .hosts import Hosts, Lost, Unstartable
from .result import Result
from .run import Run
from .scheme import Scheme

MOST_PASSES = 10


@dataclass(frozen=True)
class Marker:
    scheme: Scheme
    hosts: Hosts
    seconds: float  # for each statement, and for each answer
    every_cell: bool = False

    def mark(
        self, notebook: NotebookNode, names: Sequence[str], files: scratch.Files, stop: Event
    ) -> Result:
        """Give a verdict on each of these exercises. `files` are those beside the notebook."""
        with self.hosts.turn:
            cells = code_cells.parse(notebook)
        every = code_cells.statements(cells)
        plan = list(every) if self.every_cell else dependencies.needed(every, [*names, CHECK])
        files = self.scheme.without_solutions(files)
        lost: dict[Any, str] = {}
        while True:
            run = Run(self.scheme, self.seconds, cells, names, lost)
            try:
                with scratch.holding(files) as folder, self.hosts.session(stop) as session:
                    run.through(plan, session, folder)
            except Lost as loss:  # so start again, without the step that was to blame
                is_new, lost[loss.step] = loss.step not in lost, loss.reason
                if is_new and len(lost) < MOST_PASSES and not stop.is_set():
                    continue
                run.cut_short = True
            result = run.result(notebook)
            unexplained = any(place not in lost for place in run.failures) and not run.cut_short
            if not unexplained or len(plan) == len(every) or all(result.verdicts.values()):
                return result
            plan = list(every)  # something that was left out may be what the failure lacked

    def with_traces(self, result: Result, notebook: NotebookNode, stubs: traces.Stubs) -> Result:
        with self.hosts.turn:
            return traces.with_traces(result, notebook, stubs)


@contextmanager
def marker_for(scheme: Scheme, seconds: float, every_cell: bool = False) -> Iterator[Marker]:
    if not 0 < seconds < math.inf:
        raise ValueError(f"--timeout must be a positive number of seconds, not {seconds:g}")
    with closing(Hosts(scheme.is_shared)) as hosts:
        try:
            yield Marker(scheme, hosts, seconds, every_cell)
        except Unstartable:
            raise OSError("Python would not start for students' code: nobody was marked") from None


def files_beside(notebook: NotebookNode, folder: Path) -> dict[str, Path]:
    names = scratch.named_in(notebooks.code(notebook)) | {"."}
    return scratch.gather(folder, names, most_files=100, most_bytes=10 * 2**20)
