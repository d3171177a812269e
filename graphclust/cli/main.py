"""The ``graphclust`` command: finding its subcommands, reporting errors and answering Ctrl-C."""

import logging
import os
import signal
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module
from threading import Thread
from types import FrameType

import click

from graphclust import __version__
from graphclust.cli.flags import StrictGroup, with_flags
from graphclust.cli.terminal import say
from graphclust.core import process
from graphclust.core.errors import InputError
from graphclust.core.scratch import remove_temporaries

# Each is the `command` of a module here. Those modules import the library only once they run.
COMMANDS = [
    "network",
    "graph",
    "cluster",
    "documents",
    "topics",
    "languages",
    "classes",
    "senses",
    "similar",
    "collocates",
    "concordance",
    "compare",
    "tokenize",
    "predict",
    "evaluate",
    "experiment",
    "compile",
    "demo",
]

BAD_INPUT = 2
CLOSED_PIPE = 141  # what a shell reports for a program that SIGPIPE ended


class _Commands(StrictGroup):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return COMMANDS

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        return import_module(f"graphclust.cli.{name}").command if name in COMMANDS else None


@click.group(
    cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110}
)
@click.version_option(__version__, prog_name="graphclust")
def graphclust() -> None:
    """Cluster words, documents and graphs, with no labels and no pretrained model.

    Tables go to standard output and summaries to standard error, so commands pipe into each other:

    \b
      graphclust graph words corpus.txt --neighbors 10 | graphclust cluster -
    """  # noqa: D301
    if process.is_command:
        process.defer_numpy_tools()


def run(arguments: Sequence[str]) -> int:
    """Run one command line, and return its exit status."""
    logger, handler = logging.getLogger("graphclust"), _Notes()
    logger.setLevel(logging.INFO)
    logger.addHandler(handler)
    try:
        with graphclust.make_context("graphclust", list(arguments)) as context:
            context.meta["arguments"] = arguments
            graphclust.invoke(context)
    except click.exceptions.Exit as done:
        return done.exit_code
    except click.ClickException as error:
        error.show()
        return error.exit_code
    except BrokenPipeError:
        return CLOSED_PIPE
    except (InputError, OSError, MemoryError) as error:
        _relay(f"Error: {_explained(error)}")
        return BAD_INPUT
    finally:
        logger.removeHandler(handler)
    return 0


def main() -> None:
    """Run the command in a second thread, since only an idle main thread can answer a signal at once."""
    process.is_command = True
    process.tune()
    _fill_closed_streams()
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) != signal.SIG_IGN:
            signal.signal(getattr(signal, name), _stop)
    warnings.showwarning = lambda message, *_, **__: _relay(f"Warning: {message}")
    statuses = [1]  # what an unexpected exception leaves
    worker = Thread(target=lambda: statuses.append(run(sys.argv[1:])), daemon=True)
    worker.start()
    while worker.is_alive():
        worker.join(0.2)  # A signal that reaches another thread does not end a wait without a timeout.
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:  # It was reported. Python's last flush would report it again, and change the status.
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    process.leave(statuses[-1])


class _Notes(logging.Handler):
    """Shows what the library logs, such as why it waits."""

    def emit(self, record: logging.LogRecord) -> None:
        _relay(record.getMessage())


def _fill_closed_streams() -> None:
    """Give each closed standard stream the null device, or the next file to be opened would take its place.

    Summaries are then dropped, but a table must not vanish, so writing to standard output still fails.
    """
    for name, access, mode in [
        ("stdin", os.O_RDONLY, "r"),
        ("stdout", os.O_RDONLY, "w"),
        ("stderr", os.O_WRONLY, "w"),
    ]:
        if getattr(sys, name) is None:
            setattr(sys, name, os.fdopen(os.open(os.devnull, access), mode, encoding="utf-8"))


def _relay(message: str) -> None:
    say(with_flags(message, graphclust))


def _stop(number: int, frame: FrameType | None) -> None:
    remove_temporaries()
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)  # Dying of the signal itself also stops a shell loop around us.


def _explained(error: Exception) -> str:
    if isinstance(error, MemoryError):
        return "out of memory. Use a smaller input, fewer neighbours, or --memory where the command has it"
    if isinstance(error, OSError) and error.strerror:
        return error.strerror + (f": {error.filename}" if error.filename else "")
    return str(error)
