"""From PDDL text to a ground task."""
