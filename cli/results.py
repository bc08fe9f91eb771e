"""Self-play's results as text."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

import click

from . import options

if TYPE_CHECKING:
    from ..agents.benchmark import Bench
    from ..simulator import Result
    from ..simulator.comparison import Difference

_LABELS = {
    "gain": "Share of the possible gain",
    "pareto": "Pareto-optimal, of valid deals",
    "frontier_distance": "Distance to the frontier",
    "claimed": "Claimed deals",
    "valid": "Valid deals",
    "extra_turns": "Turns beyond the planner's",
    "rung": "Rung (0 is best)",
    "leaked": "Gave its limit away",
    "violations": "Violations per dialogue",
    "unclear": "Unclear turns per dialogue",
    "prompt_tokens": "Prompt tokens per dialogue",
    "completion_tokens": "Completion tokens per dialogue",
    "latency": "Seconds per turn",
}
_GROUPS = {"training": "Scenarios {} in training", "user_training": "Scenarios {} by the user", "difficulty": "{}"}


def _label(name: str) -> str:
    measure, _, role = name.partition(".")
    if measure == "pass^k":
        return f"pass^{role}"
    return _LABELS.get(measure, measure.replace("_", " ").capitalize()) + (f": {role}" if role else "")


def _style(name: str) -> str:
    from ..simulator.results import SHARES

    return ".1%" if name.partition(".")[0] in (*SHARES, "gain") else ".2f"


def print_results(results: "Mapping[str, Result]") -> None:
    """A column for each run."""
    runs = list(results.values())
    first = runs[0]
    click.echo(
        f"{first.domain}: {first.n:,} dialogues as {first.agent.role} against {first.user.name}, "
        f"seed {first.seed}. In brackets: 95% intervals.\n"
    )
    rows: list[Sequence[object]] = [["", *results]]
    for name in dict.fromkeys(name for run in runs for name in run.estimates):
        cells = (run.estimates[name].format(_style(name)) if name in run.estimates else "-" for run in runs)
        rows.append([_label(name), *cells])
    for role in first.reading:
        shares = (" / ".join(f"{share:.0%}" for share in run.reading[role].values()) for run in runs)
        rows.append([f"Read exactly / by model / not: {role}", *shares])
    for side, infos in (("Agent", [run.agent for run in runs]), ("User", [run.user for run in runs])):
        rows.append([f"{side} read options", *("yes" if each.read_options else "no" for each in infos)])
        if any(each.seen is not None for each in infos):
            rows.append([f"{side} was trained on", *("-" if x.seen is None else f"{x.seen:.1%}" for x in infos)])
        for name in dict.fromkeys(name for each in infos for name in each.counts):
            rows.append([f"{side}'s count: {name}", *(each.counts.get(name, "-") for each in infos)])
    counts = {f"Outcome: {outcome}": [run.outcomes[outcome] for run in runs] for outcome in first.outcomes}
    counts["Broken off by the user, left out"] = [run.user_errors for run in runs]
    counts |= {f"Invalid through {role}": [run.invalid_by[role] for run in runs] for role in first.invalid_by}
    for column, run in enumerate(runs):
        for fault in run.faults:
            label = f"First fault: {fault['kind']}" + (f" by {fault['role']}" if fault["role"] else "")
            counts.setdefault(label, [0] * len(runs))[column] = fault["count"]
    options.print_table(rows + [[label, *numbers] for label, numbers in counts.items() if any(numbers)])
    _print_groups(results)
    for name, run in results.items():
        if run.violations:
            acts = ", ".join(f"{each['role']}'s {each['act']} ({each['count']:,})" for each in run.violations)
            click.echo(f"\nCommonest violations with {name}: {acts}")


def _print_groups(results: "Mapping[str, Result]") -> None:
    rows: dict[str, list[str]] = {}
    for column, run in enumerate(results.values()):
        for by, groups in run.groups.items():
            for value, (dialogues, estimates) in groups.items():
                label = _GROUPS.get(by, f"User's {by.removeprefix('persona.')}: {{}}").replace("{}", value)
                reward = estimates[f"reward.{run.agent.role}"].format(".2f")
                cells = rows.setdefault(f"{label[0].upper()}{label[1:]} ({dialogues:,})", ["-"] * len(results))
                cells[column] = f"{estimates['valid'].format('.0%').partition(' ')[0]}, {reward}"
    click.echo()
    options.print_table(
        [["Valid deals, and the agent's reward", *results], *([key, *row] for key, row in rows.items())]
    )


def print_differences(differences: "Sequence[Difference]") -> None:
    """A column for each pair of agents."""
    if differences:
        rows = [["Paired differences", *(f"{each.first} - {each.second}" for each in differences)]]
        for name in differences[0].estimates:
            rows.append([_label(name), *(each.estimates[name].format(f"+{_style(name)}") for each in differences)])
        click.echo()
        options.print_table(rows)


def print_bench(bench: "Bench") -> None:
    from ..domains.reserved import NOT_HELD_OUT

    runs = [part.results["agent"] for part in bench.parts]
    trials = runs[0].trials
    click.echo(
        f"Suite {bench.suite}: {bench.agent} against planner, {runs[0].n // trials} scenarios a row. "
        "In brackets: 95% intervals.\n"
    )
    columns = {"Valid deals": "valid"} | ({f"pass^{trials}": f"pass^k.{trials}"} if trials > 1 else {})
    rows = [["", "Reward", "planner's", "random's", *columns, "planner's deals", "Read exactly", "Trained on"]]
    for (domain, role, results), run in zip(bench.parts, runs, strict=True):
        rewards = (each.estimates[f"reward.{role}"].format(".2f") for each in results.values())
        shares = (run.estimates[name].format(".0%") for name in columns.values())
        more = (results["planner"].valid, run.reading[role]["exact"], run.agent.seen)
        rows.append(
            [
                f"{domain}: {role}{' *' * (domain in NOT_HELD_OUT)}",
                *rewards,
                *shares,
                *("-" if x is None else f"{x:.0%}" for x in more),
            ]
        )
    rewards = (bench.overall(player).format(".2f") for player in bench.parts[0].results)
    valid = bench.overall("agent", "valid").format(".0%"), f"{bench.overall('planner', 'valid').value:.0%}"
    rows.append(["Mean", *rewards, valid[0], *[""] * (trials > 1), valid[1], "", ""])
    options.print_table(row if any(run.agent.seen is not None for run in runs) else row[:-1] for row in rows)
    if any(part.domain in NOT_HELD_OUT for part in bench.parts):
        click.echo("\n* Not held out of training data: too few scenarios.")


def report_trouble(results: "Iterable[Result]") -> None:
    """Tell of errors on standard error, and fail if a run lost most of its dialogues to them."""
    from ..domains.transcript import printable

    lost = False
    for result in results:
        lost |= result.mostly_failed
        if failed := max(result.outcomes["error"], result.user_errors):
            click.echo(
                f"\nERRORS: {failed:,} of {result.n:,} dialogues of {result.agent.name} in {result.domain} failed. "
                f"The agent's own count as no deal; the {result.user_errors:,} that the user broke off are left out.",
                err=True,
            )
        for error in result.errors:
            click.echo(printable(f"  {error['count']:,} x {error['role']}: {error['cause']}"), err=True)
        for side in (result.agent, result.user):
            if side.failed_batch:
                message = f"A batch of {side.name} was retried one dialogue at a time: {side.failed_batch}"
                click.echo(printable(message), err=True)
    if lost:
        raise click.ClickException("most dialogues were lost to errors")
