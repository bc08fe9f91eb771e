"""What in a domain makes generation slow, and the cure. It goes by sizes and never by the clock."""

from collections import Counter
from collections.abc import Iterator

from .pddl.definition import Definition
from .pddl.syntax import Word
from .search.graph import Graph

_MANY_ACTS = 2_000
_MANY_PRIVATE_FACTS = 250


def slow_spots(definition: Definition, graph: Graph) -> Iterator[str]:
    """Ask once dialogues have been played, since the graph of states grows with them."""
    negotiation, task, graph = graph.negotiation, graph.negotiation.task, graph.fastest

    def declared(predicate: str) -> str:
        name = next(each for each in definition.vocabulary.predicates if each == predicate)
        return f"{name.place}: " if isinstance(name, Word) else ""

    if graph.large:
        name, combinations = graph.most_varied()
        most = max(map(int.bit_count, combinations))
        cure = (
            f"up to {most} of its facts hold at once. If it only records what was said, never delete it, and test it "
            "only in preconditions and roles' goals; better still, drop it, since both sides remember what was revealed"
            if most > 1
            else "it has many values. Use a coarser scale, give its type a shortlist, or make it a bargain"
        )
        yield f"{declared(name)}'{name}' slows planning, as it multiplies the public states: {cure}"
    if len(task.operators) > _MANY_ACTS:
        ((name, count),) = Counter(operator.act.name for operator in task.operators).most_common(1)
        yield (
            f"{definition.actions[name].name.place}: '{name}' slows planning, with {count:,} of the "
            f"{len(task.operators):,} ground acts. Settle its parameters in separate acts, tie them by a fixed fact "
            "such as (near ?t ?u), make those that no plan depends on details, or give their types shortlists"
        )
    if negotiation.private_count > _MANY_PRIVATE_FACTS:
        ((name, count),) = Counter(atom[0] for atom in task.atoms[: negotiation.private_count]).most_common(1)
        yield (
            f"{declared(name)}'{name}' slows writing, with {count:,} places in each record's goal vector. Read its "
            "objects from a table, and give their type a shortlist"
        )
