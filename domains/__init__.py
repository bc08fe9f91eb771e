"""Loading and checking domain folders; drawing goals; the bundled domains."""

from .domain import Domain
from .folders import DomainLike, bundled_domains, load_domain, new_domain
from .spec import dialogue_schema

__all__ = ["Domain", "DomainLike", "bundled_domains", "dialogue_schema", "load_domain", "new_domain"]
