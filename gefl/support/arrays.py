"""Names for the two kinds of array that the packages pass around."""

from typing import Any, TypeAlias

from numpy.typing import NDArray
from scipy.sparse import csr_array

Array: TypeAlias = NDArray[Any]
Matrix: TypeAlias = csr_array
"""One row for each document, one column for each feature."""
