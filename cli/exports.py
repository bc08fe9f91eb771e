"""Commands that hand a corpus to other tools."""

from typing import Any

import click

from . import options

FORMATS = ("parquet", "csv", "messages", "preferences", "parlai", "convlab", "rasa", "jsonl")


@click.command()
@click.argument("path", metavar="FILE...", nargs=-1, required=True, type=options.FILE)
@click.option(
    "--to", type=click.Choice(FORMATS, case_sensitive=False), help="[default: what the output's name ends in]"
)
@click.option(
    "-o",
    "--output",
    type=options.FILE,
    metavar="PATH",
    required=True,
    help="A file, - for standard output, or for convlab and rasa a folder.",
)
@click.option("--role", metavar="R", help="The assistant, bot or system.  [default: the second role]")
@click.option("--domain", metavar="DOMAIN", help="Use this domain, not the copy in FILE.meta.json.")
@click.option("--tools", is_flag=True, help="In chats, give the assistant's acts and look-ups as tool calls.")
@click.option("--prompt", type=options.FILE, metavar="FILE", help="In chats, make the system message from this text.")
@options.force
@options.as_json
def export(as_json: bool, **arguments: Any) -> None:
    """Write a corpus in another tool's format. Only convlab takes several files: one for each split."""
    from ..corpus import exports

    written = exports.export(**arguments, progress=options.watched())
    click.echo(f"Exported {written:,} dialogues to {arguments['output']}", err=True)
    if as_json:
        with options.clear_of(arguments["output"]):
            options.print_json({"dialogues": written, "output": arguments["output"]})


@click.group()
def rasa() -> None:
    """Install Rasa 3.6 in an environment of its own, and train and serve an exported project with it."""


@rasa.command()
@click.option("--python", metavar="PATH", help="A Python 3.10.  [default: one that is installed, or else downloaded]")
def setup(python: str | None) -> None:
    """Install Rasa (2.5 GB) into Foretalk's cache folder, and print the path of its command."""
    from ..agents.rasa_environment import setup_rasa

    click.echo(setup_rasa(python))


@rasa.command()
@click.argument("project", type=options.FILE)
def train(project: str) -> None:
    """Validate a project, failing on any warning, and train it."""
    from ..agents.rasa_environment import train_rasa

    click.echo(f"Wrote {train_rasa(project)}", err=True)


@rasa.command()
@click.argument("project", type=options.FILE)
@click.option("--port", type=click.IntRange(0, 65535), default=5005, show_default=True, help="0 picks a free one.")
def serve(project: str, port: int) -> None:
    """Serve a project's latest model on 127.0.0.1, until interrupted."""
    from ..agents.rasa_environment import serve_rasa

    click.echo("Starting Rasa ...", err=True)
    with serve_rasa(project, port) as server:
        click.echo(server.spec)
        server.wait()


COMMANDS = (export, rasa)
