"""Carry a learner's work from their copy of a lesson into its new edition."""

from collections.abc import Iterable
from copy import deepcopy

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from ..running import code_cells, notebooks, tasks
from ..running.statements import Statement
from .editions import Origin, fingerprint

_BORROWED = "# From the earlier edition, for your answer."
_LEFT_OVER = (
    "## Your cells from the earlier edition\n\n"
    "You added or changed these. Some may need a variable that this edition no longer has."
)


def carried(old: NotebookNode, origin: Origin, new: NotebookNode) -> NotebookNode:
    """Return `new` with each answer in its place, and the learner's other cells at the end."""
    work, new = _Work(deepcopy(old), set(origin.cells)), deepcopy(new)
    stubs = {task.cell: task.name for task in tasks.set_in(new)}
    for index, cell in enumerate(new.cells):
        if index in stubs:
            work.answer(stubs[index], cell)
        else:
            work.add(cell)
    if work.own:
        work.cells += [new_markdown_cell(_LEFT_OVER), *work.own.values()]
    new.cells = work.cells
    notebooks.clear(new)
    return new


class _Work:
    """Builds the new list of `cells`. `own` holds the learner's cells that have no place yet."""

    def __init__(self, old: NotebookNode, given: set[str]) -> None:
        filled = {index: cell for index, cell in enumerate(old.cells) if cell.source.strip()}
        self.own = {i: cell for i, cell in filled.items() if fingerprint(cell.source) not in given}
        self.cells: list[NotebookNode] = []
        self._homes = {task.name: task.cell for task in tasks.set_in(old)}
        self._statements = code_cells.statements(code_cells.parse(old))
        self._defined: set[str] = set()

    def add(self, cell: NotebookNode) -> None:
        self.cells.append(cell)
        self._defined.update(name for each in _statements(cell) for name in each.binds)

    def answer(self, name: str, stub: NotebookNode) -> None:
        """Add an exercise's cell, those right under it, and any other that sets its variable."""
        home = below = self._homes.get(name)
        found = {i for i, cell in self.own.items() if tasks.defines(cell.source, name)}
        while below is not None and (below := below + 1) in self.own.keys() - self._homes.values():
            found.add(below)
        if home is not None and home in self.own:
            self.own[home].update(metadata=stub.metadata, id=stub.id)
            found.add(home)
        else:
            self.add(stub)
        for index in sorted(found):
            self._bring(index)

    def _bring(self, index: int) -> None:
        if cell := self.own.pop(index, None):
            self._provide(_statements(cell), index)
            self.add(cell)

    def _provide(self, statements: Iterable[Statement], user: int) -> None:
        """Add what these statements of the old cell `user` need: helpers, imports and data."""
        needs, binds = set[str](), set[str]()
        for each in statements:
            needs, binds = needs | each.mentions, binds | each.binds
        for name in sorted(needs - binds - self._homes.keys()):
            places = [place for place, each in self._statements.items() if name in each.binds]
            if not places:
                continue
            place = max((place for place in places if place[0] <= user), default=places[0])
            if place[0] in self.own.keys() - self._homes.values():
                self._bring(place[0])
            elif name not in self._defined:
                self._defined.add(name)
                self._provide([self._statements[place]], place[0])
                self.add(new_code_cell(f"{_BORROWED}\n{self._statements[place].text}"))


def _statements(cell: NotebookNode) -> list[Statement]:
    return list(code_cells.statements(code_cells.parse(NotebookNode(cells=[cell]))).values())
