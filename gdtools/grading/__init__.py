"""Grading notebooks: the `check`, `assign` and `grade` subcommands.

All three use `notebook_grader`. It selects the statements to run (`dependencies`), runs them in a
separate process (`process_pool`, `student_process`, `channel`), and checks the results
(`notebook_run`) against the answer keys (`answer_keys`).
"""
