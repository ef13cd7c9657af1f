"""The neural baselines, which see ids alone."""

from reprec.lrpncf.pncf.architecture import Architecture
from reprec.lrpncf.pncf.neural import NeuralModel
from reprec.lrpncf.settings import GMFSettings, NeuMFSettings


class GMF(NeuralModel[GMFSettings]):
    """LR-PNCF without the preference encoder: the inner product of two id embeddings.

    Examples
    --------
    >>> from reprec.lrpncf import simulate
    >>> GMF(dim=4, epochs=2).fit(simulate(users=50, repos=80)).user_vectors_.shape
    (50, 4)
    """

    settings_type = GMFSettings

    def _architecture(self) -> Architecture:
        return Architecture(self.settings.dim, "inner")


class NeuMF(NeuralModel[NeuMFSettings]):
    """The paper's "NCF" (He et al., 2017).

    A weighted product of `dim` factors, beside a tower of widths 4 × `dim`, 2 × `dim` and `dim`.

    Examples
    --------
    >>> from reprec.lrpncf import simulate
    >>> NeuMF(dim=4, epochs=2).fit(simulate(users=50, repos=80)).user_vectors_.shape
    (50, 12)
    """

    settings_type = NeuMFSettings

    def _architecture(self) -> Architecture:
        # A third of an embedding goes to the product, and two thirds to the tower.
        return Architecture(3 * self.settings.dim, "fusion")
