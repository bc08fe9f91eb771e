"""`foretalk domain reword`."""

import logging
from collections.abc import Sequence
from pathlib import Path

import click

from ..runtime.errors import ForetalkError
from . import options

OUTPUT = "wording-llm.yaml"


@click.command()
@click.argument("domain")
@click.option("--with", "spec", required=True, metavar="SPEC", help="The chat model, as llm:MODEL@URL.")
@options.count("How many templates to ask for, for each action.", 9)
@options.seed(0)
@click.option("-o", "--output", type=options.FILE, metavar="FILE", help=f"[default: {OUTPUT} in the domain's folder]")
@options.force
@options.as_json
def reword(domain: str, spec: str, n: int, seed: int, output: str | None, force: bool, as_json: bool) -> None:
    """Have a chat model write further templates, to a file that you can read and edit.

    A template is kept if its placeholders are whole and it is read back as the same act. Every wording*.yaml in a
    domain's folder is part of the domain, so generating needs no model afterwards.
    """
    from ..agents.llm import LLMAgent
    from ..domains import load_domain
    from ..domains.speaking import rewording
    from ..language import BuiltinUnderstanding, Heard, Reading
    from ..planner import Act
    from ..runtime.chat import Request
    from ..runtime.files import new_file

    if not spec.startswith("llm:"):  # It is not quoted, since it may hold a password.
        raise ForetalkError("--with takes a chat model, as llm:MODEL@URL")
    loaded = load_domain(domain)
    if output is None and not Path(domain, "dialogue.yaml").is_file():
        raise ForetalkError(f"{domain} is bundled; name a file with -o, and put it in a copy of the domain's folder")
    client, reader = LLMAgent.from_spec(spec, loaded).client, BuiltinUnderstanding(loaded)

    def ask(prompts: Sequence[str]) -> Sequence[str | ForetalkError]:
        return client.complete(
            [Request([{"role": "user", "content": prompt}], seed + number) for number, prompt in enumerate(prompts)]
        )

    def read(said: Sequence[tuple[rewording.Occasion, str]]) -> list[list[Act]]:
        heard = [Heard(each.role, text, each.position.allowed, each.history, each.told) for each, text in said]
        return [
            [act for act in each.acts if act.kind != "aside"] if isinstance(each, Reading) and not each.broke else []
            for each in reader.interpret(heard)
        ]

    output = output or str(Path(domain, OUTPUT))
    with new_file(output, force) as file:
        result = rewording.reword(loaded, ask, read, n, seed)
        dropped = ", ".join(f"{count:,} {reason}" for reason, count in result.dropped.most_common()) or "none"
        if not result.kept:
            raise ForetalkError(f"the model wrote no template that could be kept (dropped: {dropped})")
        file.write(result.as_yaml().encode())
    if result.failures:
        logging.getLogger(__name__).warning(
            "%d requests failed, the first with: %s", len(result.failures), result.failures[0]
        )
    click.echo(f"Wrote {result.kept:,} templates to {output}. Dropped: {dropped}", err=True)
    if as_json:
        options.print_json(
            {"output": output, "kept": result.kept, "dropped": dict(result.dropped), "failed": len(result.failures)}
        )
