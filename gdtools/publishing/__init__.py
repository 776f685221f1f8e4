"""The `build` subcommand: a static site with the book and the slide decks."""
