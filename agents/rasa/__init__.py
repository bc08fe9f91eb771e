"""A running Rasa server, as an agent and as a reader of free text."""
