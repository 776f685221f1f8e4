"""The `start` subcommand: copying the lessons for a learner, updating them, and opening them."""
