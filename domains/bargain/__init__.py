"""The kind of task that has points: issues on which the sides must agree."""
