"""The models that a config of the Seren2vec experiment can name."""

from reprec import seren2vec
from reprec._runner.models import Catalogue
from reprec.seren2vec.settings import MODELS

CATALOGUE = Catalogue(seren2vec, MODELS)
