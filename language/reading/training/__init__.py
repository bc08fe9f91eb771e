"""Rebuilds the reader's model: `python -m foretalk.language.reading.training DATA`."""
