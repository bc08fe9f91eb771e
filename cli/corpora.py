"""Commands that make and read corpora."""

from typing import Any

import click

from . import options


@click.command()
@click.argument("domain")
@options.count("How many dialogues.  [default: 1000, or one for each supplied scenario]")
@options.seed(0)
@click.option(
    "-o",
    "--output",
    type=options.FILE,
    metavar="FILE",
    required=True,
    help="FILE.jsonl, .jsonl.gz, .parquet or .csv; or - for standard output.",
)
@options.force
@click.option("--plans", is_flag=True, help="Keep each turn's plan.")
@options.scenarios
@options.detours
@click.option("--split", metavar="80/10/10", help="Write train, validation and test files.")
@click.option(
    "--split-by",
    type=click.Choice(["scenario", "acts"], case_sensitive=False),
    default="scenario",
    show_default=True,
    help="What the parts never share: a scenario, or a sequence of moves.",
)
@click.option(
    "--planner", type=click.Choice(["batched", "pyperplan"], case_sensitive=False), default="batched", show_default=True
)
@options.long_run
@options.as_json
def generate(as_json: bool, **arguments: Any) -> None:
    """Generate a labelled corpus. DOMAIN is a bundled name or a folder."""
    from .. import corpus

    written = corpus.generate(**arguments, progress=options.watched())
    for path, count in written.items():
        click.echo(f"Wrote {count:,} dialogues to {path}", err=True)
    result = {"dialogues": sum(written.values()), "files": {str(path): n for path, n in written.items()}}
    if (seen := written.test_acts_in_training) is not None:
        result["test_acts_in_training"] = seen
        advice = "; --split-by acts keeps them apart" if seen else ""
        click.echo(f"{seen:.1%} of the test dialogues have an act sequence that training has too{advice}", err=True)
    if as_json:
        with options.clear_of(arguments["output"]):
            options.print_json(result)


@click.command()
@click.argument("file", type=options.FILE)
@click.option("--domain", metavar="DOMAIN", help="Check against this domain, not the copy in FILE.meta.json.")
@options.workers
@options.ray
@options.as_json
def verify(file: str, as_json: bool, **arguments: Any) -> None:
    """Replay a corpus, and check every label with an independent planner."""
    from .. import corpus
    from ..domains.transcript import printable

    verdict = corpus.verify(file, **arguments, progress=options.watched())
    if as_json:
        options.print_json(verdict, ok=verdict.ok)
    for problem in verdict.problems:
        click.echo(printable(problem), err=True)
    if not verdict.ok:
        raise click.ClickException(f"{file}: {verdict.wrong:,} of {verdict.dialogues:,} dialogues are wrong")
    if not as_json:
        click.echo(f"All {verdict.dialogues:,} dialogues ({verdict.turns:,} turns) are right. Judge: {verdict.judge}.")


@click.command()
@click.argument("file", type=options.FILE)
@options.as_json
def stats(file: str, as_json: bool) -> None:
    """Count a corpus's dialogues, turns, words, deals and acts."""
    from .. import corpus
    from ..domains.transcript import printable

    def section(title: str, counts: dict[str, int]) -> list[tuple[str, object]]:
        return [(title, ""), *((f"  {printable(name)}", n) for name, n in counts.items())] if counts else []

    found = corpus.stats(file, progress=options.watched())
    if as_json:
        return options.print_json(found)
    options.print_table(
        [
            ("Dialogues", found.dialogues),
            ("Turns per dialogue", f"{found.turns_per_dialogue:.2f}"),
            ("Words per turn", f"{found.words_per_turn:.2f}"),
            ("Words", found.words),
            ("Agreed", f"{found.agreed:.1%}"),
            ("Feasible", f"{found.feasible:.1%}"),
            *([("Score in a deal", f"{found.deal_score:.2f}")] if found.deal_score is not None else []),
            *([("Pareto-optimal deals", f"{found.pareto:.1%}")] if found.pareto is not None else []),
            ("Training samples", found.samples),
            ("Distinct dialogues", f"{found.distinct:.1%}"),
            ("Distinct act sequences", f"{found.distinct_acts:.1%}"),
            (f"Distinct word triples in {found.variety_words:,} words", found.variety),
            *([("Look-ups", found.lookups)] if found.lookups else []),
            ("", ""),
            *section("Outcomes", found.outcomes),
            *section("Acts", found.acts),
            *section("Personas", found.personas),
            *section("Styles", found.styles),
        ]
    )


@click.command()
@click.argument("file", type=options.FILE)
@options.count("How many dialogues.", 3)
@click.option("--skip", type=click.IntRange(0, 2**62), default=0, metavar="K", help="Pass over this many first.")
@click.option("--id", metavar="ID", help="Only the dialogue with this id.")
@click.option("--outcome", metavar="OUTCOME", help="Only dialogues that ended so.")
@click.option("--acts", is_flag=True, help="Show each turn's acts, and the details told so far.")
@options.as_json
def show(file: str, acts: bool, as_json: bool, **which: Any) -> None:
    """Print transcripts, with both goals."""
    from .. import corpus

    dialogues = corpus.select(file, **which)
    if as_json:
        return options.print_json({"dialogues": list(dialogues)})
    for position, dialogue in enumerate(dialogues):
        click.echo(("\n" if position else "") + corpus.format_dialogue(dialogue, acts))


COMMANDS = (generate, verify, stats, show)
