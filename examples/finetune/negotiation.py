"""A taskset for verifiers, which finds one only as a top-level module. It needs `pip install verifiers`.

PYTHONPATH=examples/finetune vf-eval negotiation --env.taskset.domain haggle --no-push -n 20 -m MODEL \\
    --client.base-url http://localhost:8000/v1
"""

from foretalk.agents.training.verifiers import ForetalkEnv, ForetalkTaskset

__all__ = ["ForetalkEnv", "ForetalkTaskset"]
