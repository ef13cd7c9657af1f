"""Repository and collaborator recommenders: see `reprec.lrpncf` and `reprec.seren2vec`."""

import lazy_loader

__version__ = "0.3.0"

# Names load on first use, so the command line starts without numpy, numba or torch.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
