"""The two kinds of array that repository models pass around."""

import numpy as np
from numpy.typing import NDArray

Rows = NDArray[np.integer]
"""Row numbers of users, repositories or languages."""
Scores = NDArray[np.floating]
