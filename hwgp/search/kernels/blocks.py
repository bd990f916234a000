"""A block: one signal's value on 256 rows, held in a vector register.

Most tables fill only a few blocks. A loop over words, left to the vectoriser, would spend longer
on its set-up and remainder than on them, so the vector is a numba type of its own, with the
bitwise operators. LLVM splits it on processors with narrower registers.
"""

import operator
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import models, overload, register_model
from numpy.typing import NDArray

from hwgp.search.kernels.compiler import primitive
from hwgp.spec.planes import unpack

WORDS = 4
ROWS = 64 * WORDS

Words: TypeAlias = NDArray[np.uint64]
Block: TypeAlias = Any
Blocks: TypeAlias = Any  # A matrix of blocks, indexed [signal, block].

_WORD, _LANE = ir.IntType(64), ir.IntType(32)
_VECTOR = ir.VectorType(_WORD, WORDS)


class _BlockType(types.Type):
    pass


_block = _BlockType("block")


@register_model(_BlockType)
class _BlockModel(models.PrimitiveModel):
    def __init__(self, manager: Any, block: _BlockType) -> None:
        models.PrimitiveModel.__init__(self, manager, block, _VECTOR)


def allocate(signals: int, blocks: int) -> Words:
    """A zeroed matrix of words that starts on a cache line, as `as_blocks` requires."""
    size = signals * blocks * WORDS
    memory = np.zeros(size + 8, np.uint64)
    start = -memory.ctypes.data % 64 // 8
    return memory[start : start + size].reshape(signals, blocks, WORDS)


def in_blocks(planes: Sequence[int], length: int, rows: NDArray[np.intp], blocks: int) -> Words:
    """The chosen `rows` of planes that are `length` long, and then zeros."""
    octets = np.zeros((len(planes), blocks * ROWS // 8), np.uint8)
    for target, plane in zip(octets, planes, strict=True):
        flags = unpack(plane, length)
        packed = np.packbits(flags if len(rows) == length else flags[rows], bitorder="little")
        target[: len(packed)] = packed
    return octets.view(np.uint64).reshape(len(planes), blocks, WORDS)


@primitive
def as_blocks(_: Any, words: Any) -> Any:
    """View a matrix from `allocate` as blocks."""
    matrix = types.Array(_block, 2, "C")

    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        source = context.make_array(words)(context, builder, arguments[0])
        view = context.make_array(matrix)(context, builder)
        context.populate_array(
            view,
            data=builder.bitcast(source.data, view.data.type),
            shape=[builder.extract_value(source.shape, axis) for axis in range(2)],
            strides=[builder.extract_value(source.strides, axis) for axis in range(2)],
            itemsize=ROWS // 8,
            meminfo=None,
        )
        return view._getvalue()

    return matrix(words), generate


@primitive
def spread(_: Any, word: Any) -> Any:
    """A block of copies of `word`: 0 gives no row, and -1 every row."""

    def generate(_: Any, builder: Any, __: Any, arguments: Any) -> Any:
        first = builder.insert_element(_VECTOR(None), arguments[0], _LANE(0))
        return builder.shuffle_vector(first, first, ir.VectorType(_LANE, WORDS)(None))

    return _block(types.int64), generate


@primitive
def some(_: Any, block: Any) -> Any:
    """1 if any row of `block` is set, else 0."""

    def generate(_: Any, builder: Any, __: Any, arguments: Any) -> Any:
        bits = builder.bitcast(arguments[0], ir.IntType(ROWS))
        return builder.zext(builder.icmp_unsigned("!=", bits, bits.type(0)), _WORD)

    return types.int64(_block), generate


@primitive
def lowest_bit(_: Any, word: Any) -> Any:
    """The place of the lowest set bit of a word that has one."""
    return types.int64(types.int64), lambda _, builder, __, arguments: builder.cttz(
        arguments[0], ir.IntType(1)(1)
    )


@primitive
def ones(_: Any, bits: Any) -> Any:
    """The number of set bits in a block or a word."""

    def generate(_: Any, builder: Any, __: Any, arguments: Any) -> Any:
        if bits != _block:
            return builder.ctpop(arguments[0])
        return builder.trunc(builder.ctpop(builder.bitcast(arguments[0], ir.IntType(ROWS))), _WORD)

    return types.int64(bits), generate


@primitive
def word(_: Any, block: Any, lane: Any) -> Any:
    return types.int64(
        _block, types.int64
    ), lambda _, builder, __, arguments: builder.extract_element(*arguments)


@primitive
def block_of(_: Any, first: Any, second: Any, third: Any, fourth: Any) -> Any:
    def generate(_: Any, builder: Any, __: Any, arguments: Any) -> Any:
        block = _VECTOR(None)
        for lane, value in enumerate(arguments):
            block = builder.insert_element(block, value, _LANE(lane))
        return block

    return _block(*[types.int64] * WORDS), generate


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, arguments[0])
    return builder.bitcast(builder.gep(array.data, [arguments[1]]), _VECTOR.as_pointer())


@primitive
def fetch(_: Any, words: Any, start: Any) -> Any:
    """Four words of an array, as a block."""
    return _block(words, types.int64), lambda context, builder, signature, arguments: builder.load(
        _address(context, builder, signature, arguments), align=8
    )


@primitive
def put(_: Any, words: Any, start: Any, block: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.store(arguments[2], _address(context, builder, signature, arguments), align=8)
        return context.get_dummy_value()

    return types.none(words, types.int64, _block), generate


def _define(operation: Callable[[Any, Any], Any], instruction: str) -> None:
    @primitive
    def emit(_: Any, left: Any, right: Any) -> Any:
        return _block(_block, _block), lambda _, builder, __, operands: getattr(
            builder, instruction
        )(*operands)

    @overload(operation, jit_options={"forceinline": True})
    def resolve(left, right):  # type: ignore[no-untyped-def]  # numba compares the signatures
        if left == right == _block:
            return lambda left, right: emit(left, right)
        return None


_define(operator.and_, "and_")
_define(operator.or_, "or_")
_define(operator.xor, "xor")
