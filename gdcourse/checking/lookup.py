"""The registry of all declared exercises, and looking one up by name."""

from __future__ import annotations

import difflib

from .exercise_types import Exercise, WithheldExercise

registry: dict[str, Exercise | WithheldExercise] = {}


def find(name: str) -> Exercise | WithheldExercise:
    """Return the exercise with this name. If there is none, the error suggests similar names."""
    if not isinstance(name, str):
        raise TypeError('The exercise\'s name comes first, in quotes: gd.check("name", answer)')
    if name not in registry:
        nearest = difflib.get_close_matches(name.lower(), registry, n=3, cutoff=0.4)
        advice = f"The nearest names are: {', '.join(nearest)}. " if nearest else ""
        raise ValueError(
            f"There is no exercise called {name!r}. {advice}"
            "If it is your teacher's own, first run the cell that imports their exercises."
        )
    return registry[name]
