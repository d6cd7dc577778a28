"""Names for the kinds of array that the library passes around."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[Any]  # float32 or float64
Indices = NDArray[Any]  # row or column numbers, never raw ids
Mask = NDArray[np.bool_]
