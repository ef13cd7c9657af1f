"""Sentence vectors, an optional extra. Only this module loads torch, and only when asked to."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reprec._core.files import user_path
from reprec._core.progress import progress
from reprec.errors import ConfigError

_TEXTS_AT_ONCE = 1024
"""A few seconds of work, so that progress shows and Ctrl-C is prompt."""


class TextModel:
    """A sentence-transformers model, from a folder or by its name on the hub."""

    def __init__(self, name: str, *, download: bool) -> None:
        try:
            from sentence_transformers import SentenceTransformer
        except ImportError:
            raise ConfigError(
                "text_model needs sentence-transformers: pip install 'reprec[text]'."
            ) from None
        folder = user_path(name)
        try:
            self._model: Any = SentenceTransformer(
                str(folder) if folder.is_dir() else name, local_files_only=not download
            )
        except (OSError, ValueError) as error:
            advice = (
                "Give a folder, or a name such as sentence-transformers/all-MiniLM-L6-v2."
                if download
                else "A saved model downloads nothing: fetch it first, as with `hf download NAME`."
            )
            cause = str(error).partition("\n")[0]
            raise ConfigError(
                f"The text model {name!r} cannot be loaded. {advice} {cause}"
            ) from None

    def encode(self, texts: Sequence[str]) -> NDArray[np.float16]:
        """A vector of length 1 for each text."""
        parts = []
        for start in progress("Reading titles", range(0, len(texts), _TEXTS_AT_ONCE)):
            batch = list(texts[start : start + _TEXTS_AT_ONCE])
            vectors = self._model.encode(batch, normalize_embeddings=True, show_progress_bar=False)
            parts.append(vectors.astype(np.float16))
        return np.concatenate(parts)
