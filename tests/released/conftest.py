"""Set-up for the tests of the releases."""

collect_ignore = ["teacher"]  # importing the teacher's file would declare its exercises here
