"""Find the statements above an answer that make what it uses.

The grader runs every statement that could matter, and has time to. A reader is waiting, so here
a statement is run only if it visibly sets or changes a name that the answer reads, and so on.
"""

from ...running.statements import Statement

_LIBRARIES = {"np", "gd", "plots", "plt"}  # to call these changes nothing that an answer reads
_DEFINITIONS = ("def ", "class ", "lambda")


def needed(every: list[Statement], first: int) -> list[int]:
    """List the statements before number `first` that those from there on depend on."""
    generators = {name for each in every if "default_rng(" in each.text for name in each.binds}
    makers: dict[str, list[int]] = {}
    for index, each in enumerate(every):
        changes = each.alters | each.acts_on | (each.reads & generators)
        for name in each.binds | (changes - _LIBRARIES):
            makers.setdefault(name, []).append(index)

    # A statement, and the place at which what it made is used.
    waiting = [(index, len(every)) for index in range(first, len(every))]
    waiting += [(index, index) for index, each in enumerate(every) if each.text.endswith(" *")]
    seen = set(waiting)
    for index, used_at in waiting:
        # A function looks up its variables when it is called, and not when it is defined.
        is_late = any(word in every[index].text for word in _DEFINITIONS)
        for name in every[index].reads:
            for at in {index, used_at} if is_late else {index}:
                for maker in (maker for maker in reversed(makers.get(name, [])) if maker < at):
                    if (maker, at) not in seen:
                        seen.add((maker, at))
                        waiting.append((maker, at))
                    if every[maker].is_flat and name in every[maker].binds:
                        break  # It replaces whatever went before.
    return sorted({index for index, _ in seen if index < first})
