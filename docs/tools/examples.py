"""Runs the examples of the README and the manual, and refreshes the outputs and pictures that they show.

    python -m docs.tools.examples [PAGE]...

A page's ``sh`` and ``python`` blocks run in order, beside a copy of the sample. An ``output`` block holds
what the example above it prints. A picture ``images/NAME.png`` is the file ``NAME.png`` that the page's
examples write, or else a screenshot of their ``NAME.html``.
"""

import io
import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from contextlib import chdir, redirect_stderr, redirect_stdout
from pathlib import Path
from typing import Any

from matplotlib import pyplot
from PIL import Image

from benchmarks.pictures import QUIET_BROWSER
from graphclust import sample
from graphclust.cli.main import run

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
SETS_UP = re.compile(r"^(make\b|git clone\b|.*\b(pip|apt|apt-get) install\b)", re.MULTILINE)
PLAIN_COMMANDS = re.compile(r"(graphclust [\w .,=+-]+\n)+")
COMPILING = re.compile(r"^Compiling kernels.*\n", re.MULTILINE)
# Any failing command fails its block, even inside a pipe. Status 141 only means that `head` had enough.
STRICT_SHELL = "set -o pipefail; trap 's=$?; [ $s = 141 ] || exit $s' ERR\n"
PICTURE_WIDTH, PICTURE_COLORS = 1100, 256


def run_page(page: Path, folder: Path) -> str:
    """Run a page's examples in `folder`. Returns the page, with what they printed in its output blocks."""
    for name in sample.NAMES:
        shutil.copy(sample.path(name), folder)
    text, printed = page.read_text(encoding="utf-8"), ""
    names: dict[str, Any] = {"__name__": "__main__"}

    def refreshed(block: re.Match[str]) -> str:
        nonlocal printed
        language, code = block.groups()
        if language == "python" or (language == "sh" and not SETS_UP.search(code)):
            printed = _run_block(language, code, names, page, text.count("\n", 0, block.start()) + 1)
        return f"```output\n{printed}```" if language == "output" else block[0]

    pyplot.switch_backend("agg")
    try:
        with chdir(folder):
            return FENCE.sub(refreshed, text)
    finally:
        pyplot.close("all")


def pictures(page: Path, folder: Path) -> dict[Path, Path]:
    """Each picture that a page shows, and the file in `folder` that it is made from."""
    shown = [page.parent / name for name in re.findall(r"\]\(([\w/-]+\.png)\)", page.read_text("utf-8"))]
    return {
        picture: plot if (plot := folder / picture.name).exists() else plot.with_suffix(".html")
        for picture in shown
        if picture.parent == page.parent / "images"  # The README borrows its picture from the manual.
    }


def refresh(page: Path) -> None:
    """Rewrite a page's output blocks and pictures."""
    with tempfile.TemporaryDirectory() as folder:
        page.write_text(run_page(page, Path(folder)), encoding="utf-8")
        for picture, source in pictures(page, Path(folder)).items():
            image = Image.open(_screenshot(source) if source.suffix == ".html" else source).convert("RGB")
            image.thumbnail((PICTURE_WIDTH, image.height), Image.Resampling.LANCZOS)
            image.quantize(PICTURE_COLORS, Image.Quantize.MAXCOVERAGE, kmeans=1).save(picture, optimize=True)


def _run_block(language: str, code: str, names: dict[str, Any], page: Path, line: int) -> str:
    """What one example prints, on standard output and standard error together."""
    screen, status = io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True), 0
    with redirect_stdout(screen), redirect_stderr(screen):
        if language == "python":
            exec(compile("\n" * line + code, page, "exec"), names)  # An error names the page's own line.
        elif PLAIN_COMMANDS.fullmatch(code):  # These need no shell, which spares the imports each time.
            status = max(run(shlex.split(command)[1:]) for command in code.splitlines())
        else:
            path = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
            done = subprocess.run(
                ["bash", "-c", STRICT_SHELL + code],
                env=os.environ | {"PATH": path},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
            )
            status = done.returncode
            screen.buffer.write(done.stdout)
    screen.seek(0)
    printed = COMPILING.sub("", screen.read())
    if status:
        raise RuntimeError(f"the example at {page.name}:{line} failed:\n{printed}")
    return printed


def _screenshot(report: Path) -> Path:
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET_BROWSER)
        tab = browser.new_page(viewport={"width": PICTURE_WIDTH, "height": 800})
        tab.goto(f"{report.as_uri()}#0")
        tab.wait_for_selector("#typical, #clusters")
        if tab.locator("#network").count():  # A network is shown with its first term chosen.
            tab.click("#clusters .chip")
        tab.screenshot(path=report.with_suffix(".png"), animations="disabled")
    return report.with_suffix(".png")


if __name__ == "__main__":
    for page in [Path(name).resolve() for name in sys.argv[1:]] or PAGES:
        refresh(page)
