"""What is kept: SQLite rows, the LanceDB index, and files. All SQL and all paths are here."""
