"""Special items for a test case: functions to pass to the answer, and data to hide from it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Formula:
    """A function to pass to the answer, with the text that describes it in a verdict."""

    text: str
    function: Callable[..., Any]

    def __call__(self, theta: Any, *others: Any) -> Any:
        return self.function(np.array(theta, dtype=float), *others)

    def __repr__(self) -> str:
        return self.text


class OverBudget(Exception):
    """Raised when an answer calls a `Budget` more often than is allowed."""


@dataclass(frozen=True, repr=False)
class Budget(Formula):
    """A `Formula` that an answer may call only a limited number of times.

    `calls` is the limit. Each call counts as 1, or as `cost(*arguments)` if `cost` is given.
    """

    calls: int
    cost: Callable[..., int] | None = None

    def __deepcopy__(self, _: Any) -> Formula:
        """Return a `Formula` that counts its calls, starting from zero.

        A case is copied each time an answer is run on it, so every run gets the full budget.
        """
        spent = 0

        def counting_function(*arguments: Any) -> Any:
            nonlocal spent
            spent += self.cost(*arguments) if self.cost else 1
            if spent > self.calls:
                raise OverBudget(
                    f"for {self.text}, the budget is {self.calls:,},"
                    f" and this call would make {spent:,}"
                )
            return self.function(*arguments)

        return Formula(self.text, counting_function)


@dataclass(frozen=True)
class Unseen:
    """The last item of a case, which the judge receives and the answer does not."""

    value: Any


def answer_arguments(case: tuple[Any, ...]) -> tuple[Any, ...]:
    """Return the items of a case that are passed to the answer."""
    return tuple(item for item in case if not isinstance(item, Unseen))


def unseen_values(case: tuple[Any, ...]) -> tuple[Any, ...]:
    """Return the values in a case that are passed only to the judge."""
    return tuple(item.value for item in case if isinstance(item, Unseen))
