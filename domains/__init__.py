"""Tasks: their one interface, its two kinds, and the bundled ones."""

from .bargain.task import Bargain
from .folders import DomainLike, TaskLike, bundled_domains, bundled_tasks, load_domain, load_task, new_domain
from .pddl.domain import Domain
from .pddl.spec import dialogue_schema
from .task import Task

__all__ = [
    "Bargain",
    "Domain",
    "DomainLike",
    "Task",
    "TaskLike",
    "bundled_domains",
    "bundled_tasks",
    "dialogue_schema",
    "load_domain",
    "load_task",
    "new_domain",
]
