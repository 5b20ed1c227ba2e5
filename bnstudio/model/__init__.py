"""The network as an immutable value, and the edits that make new ones."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach(__name__, submodules=["edits"])  # for `bnstudio.edits`
