"""Finding, parsing, running and writing notebooks. All the subcommands use this package."""
