"""The neural baselines, which see ids alone."""

from reprec.lrpncf.data.interactions import Interactions
from reprec.lrpncf.factors import Trainer
from reprec.lrpncf.pncf.model import NeuralModel
from reprec.lrpncf.settings import GMFSettings, NeuMFSettings


class GMF(NeuralModel[GMFSettings]):
    """LR-PNCF without the preference encoder: the inner product of two id embeddings."""

    settings_type = GMFSettings

    def trainer(self, data: Interactions) -> Trainer:
        from reprec.lrpncf.pncf.training import TorchTrainer

        return TorchTrainer(data, self.settings, self.interaction, self.settings.dim)


class NeuMF(NeuralModel[NeuMFSettings]):
    """The paper's "NCF" (He et al., 2017), without pre-training.

    A weighted product of `dim` factors, beside a tower of widths 4 × `dim`, 2 × `dim` and `dim`.
    """

    settings_type = NeuMFSettings

    @property
    def interaction(self) -> str:
        return "fusion"

    def trainer(self, data: Interactions) -> Trainer:
        from reprec.lrpncf.pncf.training import TorchTrainer

        return TorchTrainer(data, self.settings, self.interaction, 3 * self.settings.dim)
