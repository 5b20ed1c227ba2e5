"""Discrete Bayesian networks: build, query, learn, import and export.

The public names are listed in `__init__.pyi`. Each is imported on first use, so that a command pays only for what it
needs, and none of them imports Qt.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
