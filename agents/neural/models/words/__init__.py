"""Models that read and write a dialogue word by word. They need no act labels."""
