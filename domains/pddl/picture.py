"""A picture of which act follows which, from sample dialogues."""

from collections import Counter
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING

from ...runtime.figures import save_figure
from ..folders import DomainLike, load_domain
from .checking import SAMPLES
from .ground import GroundDomain
from .run import Run

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_COLOURS = ("#1f6fb2", "#c2571a")

_Vertex = tuple[int, str]
"""A speaker and an action."""


def draw_acts(
    domain: DomainLike, path: str | Path, *, seed: int = 0, detours: float = 0.0, force: bool = False
) -> None:
    """Draw the graph of acts: a column for each role, and an arrow, as thick as it is common, to each reply."""
    loaded = load_domain(domain)
    operators = loaded.negotiation.task.operators
    follows, last, earliest = Counter[tuple[_Vertex, _Vertex]](), set[_Vertex](), dict[_Vertex, int]()
    for played in Run(loaded, seed, detours=detours).batches(range(SAMPLES)):
        for dialogue in range(len(played.numbers)):
            turns = enumerate(played.turns_of(dialogue))
            said = [(turn % 2, operators[number].act.name) for turn, numbers in turns for number in numbers]
            follows.update(pairwise(said))
            last.update(() if played.dead_ends[dialogue] or played.endless[dialogue] else said[-1:])
            for turn, vertex in enumerate(said):
                earliest[vertex] = min(turn, earliest.get(vertex, turn))
    save_figure(_figure(loaded, follows, last, earliest), path, force)


def _figure(
    domain: GroundDomain, follows: Counter[tuple[_Vertex, _Vertex]], last: set[_Vertex], earliest: dict[_Vertex, int]
) -> "Figure":
    from matplotlib.figure import Figure

    # Actions stand in the order of domain.pddl, where an act's replies are usually written next to it.
    columns = [[name for name in domain.definition.actions if name in script.says] for script in domain.scripts]
    rows = max(map(len, columns))
    figure = Figure(figsize=(9, min(0.48 * rows + 1.2, 120)))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(-0.55, 1.55), ylim=(rows + 0.7, -1.2))
    axes.axis("off")
    plain = {"va": "center", "parse_math": False}
    heights: dict[_Vertex, float] = {}
    for speaker, column in enumerate(columns):
        side, x = ("right", -0.02) if speaker == 0 else ("left", 1.02)
        axes.text(x, -0.6, domain.roles[speaker], ha=side, size=13, weight="bold", color=_COLOURS[speaker], **plain)
        for row, name in enumerate(column):
            vertex = (speaker, name)
            heights[vertex] = (row + 0.5) * rows / len(column)
            colour = _COLOURS[speaker] if vertex in earliest else "#999999"
            box = {"boxstyle": "round", "fc": "white", "ec": colour, "lw": 2.6 if vertex in last else 1}
            label = f"\u25b6 {name}" if earliest.get(vertex) == 0 else name
            axes.text(
                x, heights[vertex], label, ha=side, color="black" if vertex in earliest else colour, bbox=box, **plain
            )
    most = max(follows.values(), default=1)
    for (source, target), count in sorted(follows.items()):
        shift = 0.1 if source[0] else -0.1
        arrow = {"arrowstyle": "-|>", "color": _COLOURS[source[0]], "lw": 0.5 + 3 * count / most, "alpha": 0.7}
        if source[0] == target[0]:  # The speaker goes on.
            bend = 0.3 if (heights[source] < heights[target]) != bool(source[0]) else -0.3
            arrow |= {"linestyle": "--", "connectionstyle": f"arc3,rad={-bend}"}
        axes.annotate("", (target[0], heights[target] + shift), (source[0], heights[source] + shift), arrowprops=arrow)
    key = "\u25b6 opens a dialogue; a thick border ends one; dashes keep the floor; grey never occurs"
    axes.text(0.5, rows + 0.4, key, ha="center", size=9, color="#555555", **plain)
    return figure
