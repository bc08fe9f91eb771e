"""The papers' experiments, which `reproduce` runs."""
