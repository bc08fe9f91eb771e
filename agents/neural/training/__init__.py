"""The one training loop, its schedule and optimiser, and `train`."""
