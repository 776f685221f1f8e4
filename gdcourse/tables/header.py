"""Find the sheet or separator, and the line, that hold the column names."""

from typing import Any

from .cells import filled, is_number, is_word
from .grid import Grid
from .names import Request, normalised


def find(grids: list[Grid], request: Request, header: int | None) -> tuple[Grid, int]:
    """Return the grid, and the line of its names or, with `header=False`, of its first row."""
    options = [(grid, n) for grid in grids for n in grid.top if not header or n == header]
    if not options:
        raise ValueError(f"line {header} is empty or too far down" if header else "it is empty")
    name = request.required[0]
    # A title may hold the name too, but it fills only one cell.
    min_names = 1 if request.required == request.features == [name] else 2
    having = [(g, n) for g, n in options if header is False or _has(g.top[n], name, min_names)]
    if len(sheets := dict.fromkeys(repr(grid.sheet) for grid, _ in having)) > 1:
        raise ValueError(f"{', '.join(sheets)} could each hold {name!r}. Choose with sheet=")
    if is_number(name):  # below the first line, it could be a value
        having = [(g, n) for g, n in having if n == min(g.top)]
    grid, line = max(having or options, key=lambda option: _rank(header, *option))
    if header is False:
        return grid, next((n for n, row in grid.top.items() if any(map(is_number, row))), line)
    if header is None:
        _check_no_data_above(grid, line)
    return grid, line


def _has(row: list[Any], name: str, min_names: int) -> bool:
    is_in_text = normalised(name) in normalised("".join(map(str, row)))  # quicker than by cell
    return is_in_text and normalised(name) in map(normalised, row) and len(filled(row)) >= min_names


def _rank(header: int | None, grid: Grid, line: int) -> tuple[int, ...]:
    """Rank a row as a header. Each entry matters only between rows that tie on those before it."""
    row, below = grid.top[line], next((each for n, each in grid.top.items() if n > line), [])
    is_wide, fits = len(filled(row[:100])) > 1, len(row) == len(below or row)
    words = 0 if header is False else sum(map(is_word, row[:100]))
    return is_wide, fits, grid.separator != " ", words, any(map(is_number, below[:100])), -line


def _check_no_data_above(grid: Grid, line: int) -> None:
    """Raise if the header has no words, or if a row as wide above it has numbers."""
    for n, row in grid.top.items():
        is_as_wide = n < line and len(filled(row)) == len(filled(grid.top[line]))
        is_data = is_as_wide and sum(map(is_number, row)) > 1
        if is_data or (n == line and not any(map(is_word, row))):
            raise ValueError(
                f"line {n} looks like data, where column names should be. Pass their line as "
                'header=, or if there are none, pass header=False and ask for "column 1" and so on'
            )
