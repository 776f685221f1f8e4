"""The `gdcourse` command, packaged with the lessons. The entry point is `cli.main`."""
