"""MkDocs hooks that add the pages which are not under docs/: the README and the API reference."""

import re
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files

import graphclust

ROOT = Path(__file__).parents[2]

#: The reference has a page for each folder of the package that holds a public name, and for each of MODULES.
FOLDERS = {
    "tasks": "Tasks",
    "graphs": "Graph builders",
    "clustering": "Algorithms and scores",
    "core": "Results and conversions",
    "text": "Text",
    "io": "Files",
    "viz": "Plots and reports",
}
MODULES = ("compat", "sample")


def on_config(config: MkDocsConfig) -> None:
    """List the reference's pages last in the navigation."""
    config.nav.append({"API reference": [f"reference/{page}.md" for page in (*FOLDERS, *MODULES)]})


def on_files(files: Files, config: MkDocsConfig) -> None:
    """Add the README as the home page, the files that the manual links to, and the reference."""
    pages = {folder: f"# {title}\n" for folder, title in FOLDERS.items()}
    for name in sorted({*graphclust.__all__} - {*MODULES}, key=str.lower):
        pages[getattr(graphclust, name).__module__.split(".")[1]] += f"\n::: graphclust.{name}\n"
    for module in MODULES:
        pages[module] = f"---\ntitle: graphclust.{module}\n---\n# ::: graphclust.{module}\n"
    for page, text in pages.items():
        files.append(File.generated(config, f"reference/{page}.md", content=text))
    files.append(File.generated(config, "index.md", abs_src_path=str(ROOT / "README.md")))
    for path in [ROOT / "LICENSE", ROOT / "CHANGELOG.md", *ROOT.glob("notebooks/*.ipynb")]:
        files.append(File.generated(config, path.relative_to(ROOT).as_posix(), abs_src_path=str(path)))


def on_page_markdown(markdown: str, **_: object) -> str:
    """Links are written for the repository. On the site, its root and docs/ are one folder."""
    return re.sub(r"\]\((docs|\.\.)/", "](", markdown.replace("](../README.md", "](index.md"))
