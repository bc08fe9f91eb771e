"""The text environment for trainers of language models. Each module needs its own library: `trl` or `verifiers`."""
