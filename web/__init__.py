"""The web page: browsing a corpus, and human evaluation with its ratings."""

from .browsing import corpus_app
from .participation import study_app
from .ratings import AgentRatings, Ratings, export_ratings, read_ratings
from .server import browse, serve_study
from .study import Study

__all__ = [
    "AgentRatings",
    "Ratings",
    "Study",
    "browse",
    "corpus_app",
    "export_ratings",
    "read_ratings",
    "serve_study",
    "study_app",
]
