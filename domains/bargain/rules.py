"""A bargain as its file describes it: issues, pools and wording. `Bargain` adds what plays and checks it."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np

from ...planner.bargaining.frontier import frontier
from ...planner.bargaining.space import Flags, Goals, Prior
from ...planner.bargaining.styles import STYLES
from ...planner.chance import random_at, streams
from ...planner.task import Act
from ...runtime.errors import ForetalkError
from ...runtime.memo import Memo
from ...runtime.source import Source
from ..document import Document
from ..record import GoalRecord
from ..speaking.wording import render
from ..task import Action, GoalTable, Parameter, Task
from . import acts, goals
from .issues import OPEN, Issue, read_issues, taken
from .pools import Pool, all_points, pick
from .setting import Drawn, Setting
from .spec import FILE, read_spec
from .wording import PARTIAL, Speaker, read_script


class Rules(Task):
    def __init__(self, source: Source) -> None:
        self.source = source
        document = self._document = Document(source, keeps_case=lambda path: path == ("roles",))
        spec = self.spec = read_spec(document)
        if not re.fullmatch(r"\w[\w-]*", spec.name):
            raise document.place("name").error("'name' is one word, of letters, digits and dashes")
        self.name, self.about = spec.name.lower(), spec.about
        self.issues = read_issues(spec, document)
        self.speakers = [
            Speaker(number, self.issues, read_script(spec, role, document)) for number, role in enumerate(spec.roles)
        ]
        self.stocks = list(product(*(issue.counts for issue in self.issues if issue.counts)))
        """Each way in which the counts of items can be drawn."""
        self.settings = Memo(self._setting)
        """By a stock."""
        fullest = self.settings[self.stocks[-1]]
        varied = [self.settings[stock] for stock in self.stocks if sum(map(int.__ne__, stock, fullest.counts)) < 2]
        self._facts = [goals.Facts(self.issues, [each.pools[role] for each in varied]) for role in (0, 1)]

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name}>"

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process gets the file's text, and builds the rest."""
        return type(self), (self.source,)

    @property
    def roles(self) -> tuple[str, str]:
        first, second = self.spec.roles
        return first, second

    @property
    def files(self) -> dict[str, str]:
        return {FILE: self.source.text}

    @cached_property
    def vectors(self) -> dict[str, list[str]]:
        return {role: facts.names for role, facts in zip(self.roles, self._facts, strict=True)}

    def _setting(self, stock: tuple[int, ...]) -> Setting:
        counts = iter(stock)
        issues = [issue.stocked(next(counts)) if issue.counts else issue for issue in self.issues]
        pools = [Pool(role, *each, issues, self._document) for role, each in enumerate(self.spec.roles.items())]
        return Setting(issues, pools, self.spec.turns, self.prior)

    def prior(self, setting: Setting, role: int) -> Prior:
        return setting.pools[role].prior()

    def draw(self, seed: int, numbers: range) -> Iterator[Drawn]:
        """The scenarios of these dialogues."""
        stocks = pick(range(len(self.stocks)), random_at(streams(seed, "stock", numbers), 0))
        for stock in np.unique(stocks).tolist():
            setting, positions = self.settings[self.stocks[stock]], np.flatnonzero(stocks == stock)
            first, second = (
                pool.draw(streams(seed, f"goal {role}", numbers)[positions]) for role, pool in enumerate(setting.pools)
            )
            yield Drawn(setting, positions, (first, second))

    def goal_vectors(self, role: int, setting: Setting, drawn: Goals) -> Flags:
        """[goals, facts]"""
        return self._facts[role].vectors(setting, drawn)

    def goal_extras(self, setting: Setting, drawn: Goals) -> Iterator[dict[str, Any]]:
        """What each goal's record holds beside its facts and vector."""
        styles = list(STYLES)
        for points, walk_away, style in zip(
            all_points(drawn.points), all_points(drawn.walk_away), drawn.style.tolist(), strict=True
        ):
            yield {"points": setting.points(points), "walk_away": walk_away, "style": styles[style]}

    def scored(self, role: int, goal: GoalRecord) -> GoalRecord:
        """A goal with its `points` and `walk_away`, for a task whose records leave them out."""
        return goal

    def setting_of(self, goal: GoalRecord) -> Setting:
        """That of a goal which has points."""
        points = goal.get("points", {})
        stock = tuple([len(points.get(issue.name, ())) - 1 for issue in self.issues if issue.counts])
        if points.keys() != self.spec.issues.keys():
            raise ForetalkError(f"a goal of '{self.name}' has points for: {', '.join(self.spec.issues)}")
        if stock not in self.settings and stock not in self.stocks:
            raise ForetalkError(f"a goal's points are not for the numbers of items that '{self.name}' has")
        return self.settings[stock]

    def introduction(self, role: int) -> str:
        name = self.roles[role]
        opening = f"You speak {name}." if name.lower() in ("first", "second") else f"You are the {name}."
        rule = "A deal is closed when one side accepts the other's offer, which must settle every issue."
        return " ".join(filter(None, [opening, self.spec.roles[name].about, rule, "Get as many points as you can."]))

    def goal_text(self, role: int, goal: GoalRecord) -> str:
        return goals.goal_text(self.speakers[role], role, self.setting_of(goal).issues, goal)

    def goal_tables(self, role: int, goal: GoalRecord) -> tuple[str, list[GoalTable]]:
        return goals.goal_tables(self.speakers[role], role, self.setting_of(goal).issues, goal)

    def actions(self, role: int) -> list[Action]:
        speaker = self.speakers[role]
        offered = [Parameter(issue.name, issue.name, self._values(role, issue)) for issue in self.issues]
        terms = [(issue, render(issue.say[0], [""], [[f"<{issue.name}>"]], 0).text) for issue in self.issues]
        listed = ", ".join(text + " for me" * bool(issue.counts) for issue, text in terms)
        listed += ", and the rest for you" * any(issue.counts for issue in self.issues)
        examples = [render(each, [""], [[listed]], 0).text for each in speaker.script[acts.OFFER]]
        examples += [render(each, [""], [[listed.split(", ")[0]]], 0).text for each in speaker.script[PARTIAL][:1]]
        found = [Action(acts.OFFER, tuple(offered), tuple(examples))]
        called = {issue.name: issue.called[0] for issue in self.issues}
        for name, parameters in acts.PARAMETERS.items():
            if name != acts.PREFER and (len(self.issues) > 1 or not parameters):
                blanks = [["<issue>"]] * len(parameters)
                examples = [render(each, parameters, blanks, 0).text for each in speaker.script[name]]
                found.append(
                    Action(name, tuple(Parameter(each, "issue", called) for each in parameters), tuple(examples))
                )
        return found

    def _values(self, role: int, issue: Issue) -> dict[str, str]:
        if not issue.counts:
            return {value: issue.spoken(value)[0] for value in issue.values} | {OPEN: "left open"}
        values = (value for count in issue.counts for value in issue.stocked(count).values)
        return {value: str(taken(value, role)) for value in values} | {OPEN: "left open"}

    def wording(self, role: int, act: Act, variant: int = 0) -> str:
        return self.speakers[role].say([act], variant).text

    def _both(self, given: Mapping[str, GoalRecord]) -> tuple[Setting, Goals]:
        """A scenario's two goals as the rows of one batch."""
        records = [self.scored(number, given[role]) for number, role in enumerate(self.roles)]
        setting = self.setting_of(records[0])
        try:
            return setting, setting.goals(records)
        except KeyError as error:
            raise ForetalkError(f"a goal of '{self.name}' has no points for {error}") from None

    def frontier(self, goals: Mapping[str, GoalRecord]) -> list[tuple[float, float]]:
        setting, both = self._both(goals)
        return scores_of(frontier((first, second) for first, second in setting.by_issue(both.points)))

    def offered_scores(self, goals: Mapping[str, GoalRecord], act: Act) -> tuple[float, float] | None:
        if not acts.is_whole(act):
            return None
        first, second = (
            worth(self.scored(number, goals[role]), self.issues, act.args) for number, role in enumerate(self.roles)
        )
        return first, second


def worth(goal: GoalRecord, issues: Sequence[Issue], deal: Sequence[str]) -> int | float:
    """A deal's points to a goal."""
    points = goal.get("points", {})
    total = round(sum([points[issue.name][value] for issue, value in zip(issues, deal, strict=True)]), 2)
    return int(total) if total == int(total) else total


def scores_of(hundredths: Iterable[Any]) -> list[tuple[float, float]]:
    """Pairs of scores, in rising order for the first role, from what `frontier` gives."""
    first, second = (all_points(each[::-1]) for each in hundredths)
    return list(zip(first, second, strict=True))
