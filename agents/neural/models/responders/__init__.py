"""`rnn`, `transformer` and `pointer`, which answer each turn of a task-oriented dialogue."""
