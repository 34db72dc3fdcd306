"""Names for the arrays that pass between modules."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Doubles = NDArray[np.float64]
Bools = NDArray[np.bool_]
Ints = NDArray[np.int32]
Rng = np.random.Generator


# Rows of three numbers.
Colors = NDArray[np.float64]
