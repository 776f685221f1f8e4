"""Split a notebook into statements, and work out which of them can affect its answers.

Merely reading a name may change its value, through a method or an alias. So a statement is needed
if it so much as mentions a needed name, and all its own names are then needed too. The exceptions
are names that hold nothing changeable: well-known libraries, and functions that use only such
names. Files and random seeds count as one more name. Where this cannot see, everything runs.
"""

from collections.abc import Collection

from ..running.code_cells import Place
from ..running.statements import ANYTHING, CHECK, WORLD, Statement


def needed(every: dict[Place, Statement], names: Collection[str]) -> list[Place]:
    """List, in order, the statements that can affect these names."""
    if any(ANYTHING in each.mentions for each in every.values()):
        return list(every)
    changeable = _changeable(every.values())
    touching: dict[str, list[Place]] = {}
    for place, each in every.items():
        for name in each.binds | (each.mentions & changeable):
            touching.setdefault(name, []).append(place)
    found, waiting = set(), list(names)
    while waiting:
        for place in touching.pop(waiting.pop(), []):
            if place not in found:
                found.add(place)
                waiting += every[place].mentions
    return sorted(found)


def _changeable(every: Collection[Statement]) -> set[str]:
    names = {WORLD, CHECK}
    for each in every:
        names |= each.alters if each.defines else each.alters | each.binds
    functions = [each for each in every if each.defines]
    while more := {n for each in functions if each.mentions & names for n in each.binds} - names:
        names |= more
    return names
