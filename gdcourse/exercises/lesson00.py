"""Exercises for 00_start_here."""

# `gd.solution` shows these solutions to learners, so they have no type annotations.
# ruff: noqa: ANN001, ANN002, ANN201, ANN202
# mypy: allow-untyped-defs

from ..checking.declaration import exercise


@exercise(
    cases=lambda rng: [(3,), (5,), (-4,), (0,), (1.5,)],
    hints=(
        "The square of a number is that number multiplied by itself.",
        "Python multiplies with `*` and raises to a power with `**`. Either will do.",
    ),
    mistakes={
        "That doubles `x`. The square of 3 is 9, not 6.": lambda x: 2 * x,
        "In Python `^` is not a power: it combines the bits of two whole numbers. A power is "
        "written with two stars.": lambda x: x ^ 2,
        "That is the square root, which goes the other way.": lambda x: x**0.5,
        "That raises `x` to the power `x`. A square always has the power 2.": lambda x: x**x,
    },
)
def warm_up(x):
    """`**` raises to a power. `x * x` is just as good: the check looks at what a function
    returns, not at how it is written.
    """
    return x**2
