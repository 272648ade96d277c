"""Dynamic ensembles of named-entity taggers. Everything public is imported from here."""

from pathlib import Path

import lazy_loader

# The other layers install inside this package. In a clone they stand beside it.
if not Path(__file__).with_name("corpora").is_dir():
    __path__.append(str(Path(__file__).parent.parent))

# __init__.pyi lists the names. Each is imported on first use, so that the command line starts quickly.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
