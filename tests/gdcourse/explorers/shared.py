"""What the tests of several explorers share."""

from functools import cache

import gdcourse as gd


@cache
def cached_explorer(name):
    """Make each explorer only once, which saves time, and check that its goal starts unmet."""
    explorer = getattr(gd.explorers, name)()
    assert not explorer.reading.met
    return explorer


def explorer_at(name, **settings):
    """Return the cached explorer of this name, after moving its sliders to `settings`."""
    explorer = cached_explorer(name)
    for control, value in settings.items():
        explorer.controls[control].value = value
    return explorer


def drawn(ax, label):
    """Return the points of the only line with this label."""
    [points] = [line.get_xydata() for line in ax.lines if line.get_label() == label]
    return points
