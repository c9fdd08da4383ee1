"""Answer the questions that count, add, filter or rank rows, by calculating over a whole table."""
