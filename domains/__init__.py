"""Loading and checking domain folders; drawing goals; the bundled domains."""

from .folders import DomainLike, TaskLike, bundled_domains, load_domain, load_task, new_domain
from .pddl.domain import Domain
from .pddl.spec import dialogue_schema
from .task import Task

__all__ = [
    "Domain",
    "DomainLike",
    "Task",
    "TaskLike",
    "bundled_domains",
    "dialogue_schema",
    "load_domain",
    "load_task",
    "new_domain",
]
