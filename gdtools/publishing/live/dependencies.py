"""Find the earlier statements that an answer in the live book depends on.

The grader runs every statement that could matter. The book must respond quickly, so it runs only
those that visibly assign or mutate a name that the answer reads, directly or indirectly.
"""

from ...running.statements import Statement

_LIBRARIES = {"np", "gd", "plots", "plt"}  # calls on these are assumed to mutate nothing
_DEFINITION_KEYWORDS = ("def ", "class ", "lambda")


def needed_statements(all_statements: list[Statement], first: int) -> list[int]:
    """Return the indices below `first` that the statements from `first` onwards depend on."""
    generators = {
        name for each in all_statements if "default_rng(" in each.text for name in each.binds
    }
    writers: dict[str, list[int]] = {}
    for index, each in enumerate(all_statements):
        changes = each.mutates | each.call_targets | (each.reads & generators)
        for name in each.binds | (changes - _LIBRARIES):
            writers.setdefault(name, []).append(index)

    # Pairs of a statement's index and the index at which its result is used.
    pending = [(index, len(all_statements)) for index in range(first, len(all_statements))]
    pending += [
        (index, index) for index, each in enumerate(all_statements) if each.text.endswith(" *")
    ]
    seen = set(pending)
    for index, used_at in pending:
        # A function looks up its variables when it is called, and not when it is defined.
        has_late_binding = any(word in all_statements[index].text for word in _DEFINITION_KEYWORDS)
        for name in all_statements[index].reads:
            for at in {index, used_at} if has_late_binding else {index}:
                for writer in (writer for writer in reversed(writers.get(name, [])) if writer < at):
                    if (writer, at) not in seen:
                        seen.add((writer, at))
                        pending.append((writer, at))
                    if (
                        all_statements[writer].binds_unconditionally
                        and name in all_statements[writer].binds
                    ):
                        break  # Earlier assignments are overwritten.
    return sorted({index for index, _ in seen if index < first})
