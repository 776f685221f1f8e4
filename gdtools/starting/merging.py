"""Merge a learner's answers and added cells into the new edition of a lesson."""

from collections.abc import Iterable
from copy import deepcopy

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from ..running import code_cells, exercise_cells, notebooks
from ..running.statements import Statement
from .editions import Origin, fingerprint

_COPIED_STATEMENT_COMMENT = "# From the earlier edition, for your answer."
_REMAINING_CELLS_HEADING = (
    "## Your cells from the earlier edition\n\n"
    "You added or changed these. Some may need a variable that this edition no longer has."
)


def merge_work(old: NotebookNode, origin: Origin, new: NotebookNode) -> NotebookNode:
    """Return `new` with each answer in its place, and the learner's other cells at the end."""
    merger, new = _Merger(deepcopy(old), set(origin.cells)), deepcopy(new)
    stubs = {exercise.cell: exercise.name for exercise in exercise_cells.find_exercises(new)}
    for index, cell in enumerate(new.cells):
        if index in stubs:
            merger.add_answer(stubs[index], cell)
        else:
            merger.add(cell)
    if merger.unplaced:
        merger.cells += [new_markdown_cell(_REMAINING_CELLS_HEADING), *merger.unplaced.values()]
    new.cells = merger.cells
    notebooks.clear_outputs(new)
    return new


class _Merger:
    """Builds the merged list of `cells`. `unplaced` holds the learner's cells not yet added."""

    def __init__(self, old: NotebookNode, original_fingerprints: set[str]) -> None:
        non_empty = {index: cell for index, cell in enumerate(old.cells) if cell.source.strip()}
        self.unplaced = {
            i: cell
            for i, cell in non_empty.items()
            if fingerprint(cell.source) not in original_fingerprints
        }
        self.cells: list[NotebookNode] = []
        self._exercise_indices = {
            exercise.name: exercise.cell for exercise in exercise_cells.find_exercises(old)
        }
        self._statements = code_cells.statements_by_position(code_cells.parse(old))
        self._defined: set[str] = set()

    def add(self, cell: NotebookNode) -> None:
        self.cells.append(cell)
        self._defined.update(name for each in _statements(cell) for name in each.binds)

    def add_answer(self, name: str, stub: NotebookNode) -> None:
        """Add an exercise's cell, the learner's cells just below it, and any that define it."""
        exercise_index = below = self._exercise_indices.get(name)
        found = {
            i for i, cell in self.unplaced.items() if exercise_cells.defines_name(cell.source, name)
        }
        while (
            below is not None
            and (below := below + 1) in self.unplaced.keys() - self._exercise_indices.values()
        ):
            found.add(below)
        if exercise_index is not None and exercise_index in self.unplaced:
            self.unplaced[exercise_index].update(metadata=stub.metadata, id=stub.id)
            found.add(exercise_index)
        else:
            self.add(stub)
        for index in sorted(found):
            self._add_old_cell(index)

    def _add_old_cell(self, index: int) -> None:
        if cell := self.unplaced.pop(index, None):
            self._add_dependencies(_statements(cell), index)
            self.add(cell)

    def _add_dependencies(self, statements: Iterable[Statement], cell_index: int) -> None:
        """Add the helpers, imports and data used by these statements of old cell `cell_index`."""
        needs, binds = set[str](), set[str]()
        for each in statements:
            needs, binds = needs | each.mentions, binds | each.binds
        for name in sorted(needs - binds - self._exercise_indices.keys()):
            positions = [
                position for position, each in self._statements.items() if name in each.binds
            ]
            if not positions:
                continue
            position = max(
                (position for position in positions if position[0] <= cell_index),
                default=positions[0],
            )
            if position[0] in self.unplaced.keys() - self._exercise_indices.values():
                self._add_old_cell(position[0])
            elif name not in self._defined:
                self._defined.add(name)
                self._add_dependencies([self._statements[position]], position[0])
                self.add(
                    new_code_cell(f"{_COPIED_STATEMENT_COMMENT}\n{self._statements[position].text}")
                )


def _statements(cell: NotebookNode) -> list[Statement]:
    return list(
        code_cells.statements_by_position(code_cells.parse(NotebookNode(cells=[cell]))).values()
    )
