"""`foresight`: an agent that looks its facts up by what was said, and imagines how each answer would turn out."""
