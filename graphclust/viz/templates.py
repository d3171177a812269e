"""The HTML templates in ``page/``. They escape every value that they are given."""

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

_LOADER = PackageLoader("graphclust.viz", "page")
_ENVIRONMENT = Environment(
    loader=_LOADER, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
)


def render(template: str, **values: object) -> str:
    """Fill in a template."""
    return _ENVIRONMENT.get_template(template).render(values)


def source(*names: str) -> Markup:
    """Our own style sheets or scripts, joined, to be put into a page as they are."""
    return Markup("\n".join(_LOADER.get_source(_ENVIRONMENT, name)[0] for name in names))
