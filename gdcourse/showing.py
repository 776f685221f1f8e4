"""Display each figure, hint or verdict exactly once, whichever line of a cell created it.

Jupyter displays only the value of a cell's last line. So each of these objects is added to a queue
when it is created, and removed when it is displayed. Any that are still in the queue when the cell
ends are displayed then.
"""

import sys
from typing import Any, TypeVar

T = TypeVar("T")
_queue: dict[int, Any] = {}  # id(item) -> item, in order of creation


def shell() -> Any:
    """Return the running IPython shell, or None outside IPython and Jupyter."""
    ipython = sys.modules.get("IPython")
    return ipython and ipython.get_ipython()


def show_by_end_of_cell(item: T) -> T:
    """Add `item` to the queue and return it. Its display method must call `mark_shown`."""
    if ipython_shell := shell():
        # IPython registers the same function only once.
        ipython_shell.events.register("post_execute", _display_queued)
        _queue[id(item)] = item
    return item


def mark_shown(item: Any) -> None:
    """Remove `item` from the queue, after displaying the items that were queued before it."""
    if id(item) in _queue:
        _display_queued(stop_at_id=id(item))


def _display_queued(stop_at_id: int | None = None) -> None:
    """Display and remove the queued items in order. At `stop_at_id`, remove that item and stop."""
    from IPython.display import display

    while _queue:
        item_id = next(iter(_queue))
        item = _queue.pop(item_id)
        if item_id == stop_at_id:
            return
        display(item)
