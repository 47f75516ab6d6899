"""A sparse matrix times a narrow dense block, where training spends most of its time."""

from itertools import pairwise
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from gefl.support.arrays import Array, Matrix
from gefl.support.compiled import compiled
from gefl.support.threads import thread_count, thread_map

# For fewer multiplications than this, waking a thread costs more than it saves.
_WORK_PER_THREAD = 2_000_000
_REGISTERS = 3
_intrinsic: Any = intrinsic  # Its type stubs wrongly expect callers to pass the typing context.


def multiply(matrix: Matrix | Array, block: Array) -> Array:
    """`matrix @ block` in the block's precision, bit for bit the same on any number of threads."""
    if isinstance(matrix, np.ndarray):
        return matrix @ block
    if matrix.format != "csr" or matrix.shape[1] != len(block):  # The kernel checks no bounds.
        raise ValueError(f"Cannot multiply a {matrix.format} {matrix.shape} by {block.shape}.")
    block = np.ascontiguousarray(block)
    product = np.empty((matrix.shape[0], block.shape[1]), block.dtype)
    columns, values = np.ascontiguousarray(matrix.indices), np.ascontiguousarray(matrix.data)
    # A tuple's length is part of its type, so it reaches the compiler as a constant.
    lanes = (0,) * next(n for n in (8, 2, 1) if n <= block.shape[1])

    def multiply_part(rows: tuple[int, int]) -> None:
        start, stop = rows
        starts = matrix.indptr[start : stop + 1]
        _multiply_rows(starts, columns, values, block, product[start:stop], lanes)

    parts = min(thread_count(), 1 + matrix.nnz * block.shape[1] // _WORK_PER_THREAD)
    cuts = [matrix.indptr.searchsorted(matrix.indptr[-1] // parts * i) for i in range(1, parts)]
    thread_map(multiply_part, list(pairwise([0, *cuts, len(product)])))
    return product


@compiled()
def _multiply_rows(
    starts: Array, columns: Array, values: Array, block: Array, out: Array, lanes: tuple[int, ...]
) -> None:
    width, n = block.shape[1], len(lanes)
    for first in range(0, width, _REGISTERS * n):
        # A register that would pass the block's edge overlaps its neighbour instead.
        offsets = min(first, width - n), min(first + n, width - n), min(first + 2 * n, width - n)
        for row in range(len(out)):
            at = slice(starts[row], starts[row + 1])
            _sum_in_registers(columns[at], values[at], block, out[row], offsets, lanes)


@_intrinsic
def _sum_in_registers(
    typing: Any, columns: Any, values: Any, block: Any, out: Any, offsets: Any, lanes: Any
) -> Any:
    """For each offset o: out[o : o + lanes] = sum(values[i] * block[columns[i], o : o + lanes]).

    In LLVM vector code, because from a plain loop numba keeps the sums in memory: half as fast.
    """

    def generate(context: Any, code: ir.IRBuilder, signature: Any, arguments: Any) -> None:
        column_array, value_array, block_array, out_array = (
            context.make_array(kind)(context, code, argument)
            for kind, argument in zip(signature.args[:4], arguments, strict=False)
        )
        starts = cgutils.unpack_tuple(code, arguments[4])
        width = code.extract_value(block_array.shape, 1)
        vector = ir.VectorType(context.get_value_type(block.dtype), len(lanes))

        def vector_at(array: Any, index: ir.Value) -> ir.Value:
            return code.bitcast(code.gep(array.data, [index]), vector.as_pointer())

        def item(array: Any, index: ir.Value, kind: Any, as_kind: Any) -> ir.Value:
            return context.cast(code, code.load(code.gep(array.data, [index])), kind.dtype, as_kind)

        sums = [cgutils.alloca_once_value(code, vector(None)) for _ in starts]
        with cgutils.for_range(code, column_array.nitems) as loop:
            row = code.mul(item(column_array, loop.index, columns, types.intp), width)
            value, factor = item(value_array, loop.index, values, block.dtype), vector(None)
            for lane in range(len(lanes)):
                factor = code.insert_element(factor, value, cgutils.int32_t(lane))
            for total, start in zip(sums, starts, strict=True):
                entries = code.load(vector_at(block_array, code.add(row, start)), align=1)
                code.store(code.fadd(code.load(total), code.fmul(factor, entries)), total)
        for total, start in zip(sums, starts, strict=True):
            code.store(code.load(total), vector_at(out_array, start), align=1)

    return types.void(columns, values, block, out, offsets, lanes), generate
