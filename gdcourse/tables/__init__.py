"""Read a learner's own table. Start at `reading`, which calls the other files in this order:

text, sheets   split a file into a `grid` of cells
header, body   find the column names, and the rows under them
decimals       decide between a decimal point and a decimal comma
columns        choose the columns, and read their `cells` as numbers
summaries      find totals and means, by arithmetic (`labels` knows the words for them)
words          turn columns of words into 0s and 1s
"""

from .reading import Table, read_table

__all__ = ["Table", "read_table"]
