"""Read a learner's own table. Start at `reading`, and then `table`. The steps are:

text, sheets   split a file into a `grid` of cells
header, body   find the line with the `names` that were asked for, and the rows under it
decimals       decide between a decimal point and a decimal comma
columns        choose the columns, and read their `cells` as numbers
summaries      find totals and means, by their `agreement` with other rows and their `labels`
words          turn columns of words into 0s and 1s
"""

from .reading import Table, read_table

__all__ = ["Table", "read_table"]
