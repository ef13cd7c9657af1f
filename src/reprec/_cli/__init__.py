"""The `reprec` command: a file for each command, and the table of the two papers."""
