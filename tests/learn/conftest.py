import numpy as np
import pytest
from scipy import sparse


@pytest.fixture
def documents():
    """Generated counts and labels for three classes; column c is a good word for class c."""

    def generate(n_documents, n_words, seed=0):
        rng = np.random.default_rng(seed)
        labels = np.arange(n_documents) % 3
        rates = rng.gamma(0.3, 20 / n_words, (3, n_words)) + 2 / n_words
        rates[:, :3] = 0.03 + 0.7 * np.eye(3)
        return sparse.csr_array(rng.poisson(rates[labels]), dtype=np.float32), labels

    return generate
