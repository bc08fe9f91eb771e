"""The kind of task that has hard limits: a PDDL domain with private facts."""
