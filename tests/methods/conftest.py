import numpy as np
import pytest

CLASSES = ("ant", "bee", "cow")
LETTERS = "abcdefghijklmnopqrst"


@pytest.fixture(scope="session")
def planted():
    def generate(shares=(1 / 3, 1 / 3, 1 / 3), size=900, own=0.5, seed=0):
        """Short texts, `own` of whose words come from their class's 200. Few hold a keyword."""
        rng = np.random.default_rng(seed)
        endings = [first + second for first in LETTERS[:10] for second in LETTERS]
        labels = rng.choice(CLASSES, size, p=shares)
        stems = np.where(rng.random((size, 24)) < own, labels[:, None], "all")
        return list(map(" ".join, np.char.add(stems, rng.choice(endings, stems.shape)))), labels

    return generate
