"""The models that a config of the LR-PNCF experiment can name."""

from reprec import lrpncf
from reprec._runner.models import Catalogue
from reprec.lrpncf.settings import MODELS

CATALOGUE = Catalogue(
    lrpncf, MODELS, {"Newcomers": "reprec.lrpncf.experiment.ranker_newcomers:Newcomers"}
)
PAPER_METHODS = ("LRPNCF", "GMF", "NeuMF", "BPRMF", "LRMF", "PopN")
TORCH_METHODS = ("LRPNCF", "GMF", "NeuMF")
LIVE_ENCODER = "LRPNCF-live"
"""The label under which a config has LR-PNCF with units that cannot get stuck, to be judged too."""
WITH_DIMENSIONS = ("LRPNCF", "PNCF", "GMF", "NeuMF", "BPRMF", "LRMF")
"""The models that a config's `dims` and `epochs` apply to: the paper's, which learn vectors."""
