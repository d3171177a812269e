"""Graph-based clustering of words and documents.

``__init__.pyi`` lists the public names. They load on first use, so that importing the package costs nothing.
"""

from importlib import import_module

import lazy_loader

from graphclust.core.display import Displayed as _Displayed

__version__ = "2.0.0"
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

_Displayed.render = lambda result: import_module("graphclust.viz.notebook").as_html(result)
