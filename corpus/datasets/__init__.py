"""Public data sets: downloading them, and reading them as ordinary records."""
