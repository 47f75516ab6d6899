import numpy as np
import pytest
from scipy import sparse

from gefl.support import product


def problem(width, rows=40):
    rng = np.random.default_rng(width)
    matrix = sparse.random_array((rows, 30), density=0.1, format="csr", dtype="f4", rng=rng)
    return matrix, rng.normal(size=(30, width)).astype("f4")


def test_equals_the_dense_product_at_every_width():
    for width in range(1, 60):
        matrix, block = problem(width)
        expected = matrix.toarray() @ block
        np.testing.assert_allclose(product.multiply(matrix, block), expected, atol=1e-5)


def test_long_indices_and_strided_blocks():
    matrix, block = problem(20)
    matrix.indices, matrix.indptr = matrix.indices.astype("i8"), matrix.indptr.astype("i8")
    result = product.multiply(matrix, np.asfortranarray(block))
    np.testing.assert_allclose(result, matrix.toarray() @ block, atol=1e-5)


def test_threads_change_no_bit(monkeypatch):
    matrix, block = problem(20, rows=500)
    alone = product.multiply(matrix, block)
    monkeypatch.setattr(product, "_WORK_PER_THREAD", 1)
    monkeypatch.setattr(product, "thread_count", lambda: 7)
    assert np.array_equal(product.multiply(matrix, block), alone)


def test_refuses_what_it_would_read_out_of_bounds():
    matrix, block = problem(4)
    for arguments in ((matrix, block[:5]), (matrix.tocsc(), block)):
        with pytest.raises(ValueError, match="Cannot multiply"):
            product.multiply(*arguments)
