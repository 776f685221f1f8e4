"""Grade one notebook. It is rerun if a step hangs or crashes, or may need a skipped statement."""

import math
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from threading import Event
from typing import Any

from nbformat import NotebookNode

from ..running import code_cells, notebooks, scratch
from ..running.statements import CHECK_CALLS
from . import dependencies, not_tried_notes
from .answer_keys import AnswerKeys
from .notebook_run import NotebookRun
from .process_pool import ProcessPool, ProcessStartError, StepFailed
from .result import NotebookResult

MAX_RUNS = 10


@dataclass(frozen=True)
class NotebookGrader:
    answer_keys: AnswerKeys
    process_pool: ProcessPool
    timeout: float  # in seconds, for each statement and for each answer
    every_cell: bool = False

    def grade(
        self, notebook: NotebookNode, names: Sequence[str], files: scratch.Files, stop: Event
    ) -> NotebookResult:
        """Return a verdict for each exercise in `names`. `files` are copied beside the notebook."""
        with self.process_pool.lock:
            cells = code_cells.parse(notebook)
        all_statements = code_cells.statements_by_position(cells)
        positions = (
            list(all_statements)
            if self.every_cell
            else dependencies.needed_statements(all_statements, [*names, CHECK_CALLS])
        )
        files = self.answer_keys.without_solutions(files)
        failed_steps: dict[Any, str] = {}
        while True:
            run = NotebookRun(self.answer_keys, self.timeout, cells, names, failed_steps)
            try:
                with (
                    scratch.temporary_folder(files) as folder,
                    self.process_pool.connect(stop) as connection,
                ):
                    run.execute(positions, connection, folder)
            except StepFailed as failure:  # run the notebook again without the step that failed
                is_new = failure.step not in failed_steps
                failed_steps[failure.step] = failure.reason
                if is_new and len(failed_steps) < MAX_RUNS and not stop.is_set():
                    continue
                run.stopped_early = True
            result = run.result(notebook)
            raised = any(position not in failed_steps for position in run.failures)
            ran_everything = len(positions) == len(all_statements)
            if not raised or run.stopped_early or ran_everything or all(result.verdicts.values()):
                return result
            positions = list(all_statements)  # the failure may be due to a skipped statement

    def add_not_tried_notes(
        self, result: NotebookResult, notebook: NotebookNode, stubs: not_tried_notes.Stubs
    ) -> NotebookResult:
        with self.process_pool.lock:
            return not_tried_notes.add_notes(result, notebook, stubs)


@contextmanager
def open_grader(
    answer_keys: AnswerKeys, timeout: float, every_cell: bool = False
) -> Iterator[NotebookGrader]:
    if not 0 < timeout < math.inf:
        raise ValueError(f"--timeout must be a positive number of seconds, not {timeout:g}")
    with closing(ProcessPool(answer_keys.is_importable)) as process_pool:
        try:
            yield NotebookGrader(answer_keys, process_pool, timeout, every_cell)
        except ProcessStartError:
            raise OSError("Python would not start for students' code: nobody was marked") from None


def files_beside(notebook: NotebookNode, folder: Path) -> dict[str, Path]:
    """Return the files in the notebook's folder that it may need, within size limits."""
    names = scratch.possible_paths(notebooks.code(notebook)) | {"."}
    return scratch.collect_files(folder, names, max_files=100, max_bytes=10 * 2**20)
