"""Blocks of numbers that numba keeps in vector registers.

Left to itself, numba vectorises one loop at a time and goes back to memory between loops. A
`Block` is a few rows of `LANES` numbers, passed by value. It takes `+ - * /` with numpy's
broadcasting, and LLVM maps it to whichever vector instructions the processor has. Everything
here but `aligned_zeros` works inside kernels only. Offsets count elements of a C-ordered array,
and are not checked.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import models, overload, register_model
from numpy.typing import DTypeLike

LANES = 16
"""The float32 numbers in the widest vector register, and in one cache line."""
ALL_LANES = 2**LANES - 1
"""A mask with the bit of every lane set."""
_CACHE_LINE = 64  # bytes
intrinsic: Any = extending.intrinsic  # its own annotations count the hidden first argument
_FLAGS = ("contract", "nsz")  # a product and a sum may fuse
_INT = ir.IntType(32)


def aligned_zeros(shape: tuple[int, ...], dtype: DTypeLike) -> np.ndarray:
    """Zeros that start on a cache line, so that no load of a row straddles two."""
    size = int(np.prod(shape)) * np.dtype(dtype).itemsize
    raw = np.zeros(size + _CACHE_LINE, np.uint8)
    start = -raw.ctypes.data % _CACHE_LINE
    return raw[start : start + size].view(dtype).reshape(shape)


class Block(types.Type):
    """The numba type of `rows` × `LANES` floats."""

    def __init__(self, dtype: Any, rows: int = 1) -> None:
        self.dtype, self.rows = dtype, rows
        self.row = ir.VectorType(ir.FloatType() if dtype.bitwidth == 32 else ir.DoubleType(), LANES)
        super().__init__(f"Block({dtype}, {rows})")


@register_model(Block)
class _BlockModel(models.PrimitiveModel):
    def __init__(self, manager: Any, block: Block) -> None:
        super().__init__(manager, block, ir.ArrayType(block.row, block.rows))


def _operation(result: Any, arguments: tuple[Any, ...], emit: Callable[..., Any]) -> Any:
    """An intrinsic's definition. `emit(builder, *values)` sees a block as a list of its rows, an
    array as a pointer, and a tuple as a list."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        def unpack(kind: Any, value: Any) -> Any:
            if isinstance(kind, types.Array):
                return context.make_array(kind)(context, builder, value).data
            if isinstance(kind, Block | types.BaseTuple):
                return cgutils.unpack_tuple(builder, value)
            if isinstance(kind, types.Integer):
                return context.cast(builder, value, kind, types.int64)
            return value

        made = emit(builder, *map(unpack, signature.args, values))
        if isinstance(result, Block):
            return cgutils.pack_array(builder, made)
        return context.get_dummy_value() if result is types.void else made

    return result(*arguments), lower


def _shuffle(builder: Any, left: Any, right: Any, lanes: Any) -> Any:
    """A row of the given `lanes`, which count through `left` and then through `right`."""
    return builder.shuffle_vector(left, right, ir.VectorType(_INT, LANES)(list(lanes)))


def _splat(builder: Any, row: Any, number: Any) -> Any:
    """A row of the type `row`, with `number` in every lane."""
    if number.type != row.element:
        convert = builder.fptrunc if row.element == ir.FloatType() else builder.fpext
        number = convert(number, row.element)
    first = builder.insert_element(row(None), number, _INT(0))
    return _shuffle(builder, first, first, [0] * LANES)


def _pointers(builder: Any, data: Any, starts: Any, offset: Any, to: Any) -> list[Any]:
    """A pointer of the type `to` at each `start + offset` of `data`."""
    starts = starts if isinstance(starts, list) else [starts]
    data = builder.gep(data, [offset])
    return [builder.bitcast(builder.gep(data, [start]), to.as_pointer()) for start in starts]


def _count(starts: Any) -> int:
    """The number of rows that the type `starts`, an integer or a tuple, stands for."""
    return len(starts) if isinstance(starts, types.BaseTuple) else 1


@intrinsic
def load(_: Any, array: Any, starts: Any, offset: Any) -> Any:
    """A row from `start + offset`, for one start or for each of a tuple."""
    block = Block(array.dtype, _count(starts))

    def emit(builder: Any, *place: Any) -> Any:
        return [builder.load(at, align=4) for at in _pointers(builder, *place, block.row)]  # type: ignore[call-arg]

    return _operation(block, (array, starts, offset), emit)


@intrinsic
def store(_: Any, array: Any, starts: Any, offset: Any, block: Any) -> Any:
    """The reverse of `load`."""

    def emit(builder: Any, data: Any, starts: Any, offset: Any, rows: Any) -> None:
        for row, at in zip(rows, _pointers(builder, data, starts, offset, block.row), strict=True):
            builder.store(row, at, align=4)

    return _operation(types.void, (array, starts, offset, block), emit)


@intrinsic
def prefetch(_: Any, array: Any, starts: Any, offset: Any) -> Any:
    """Start bringing into the cache what `load` would read."""

    def emit(builder: Any, data: Any, starts: Any, offset: Any) -> None:
        for at in _pointers(builder, data, starts, offset, ir.IntType(8)):
            kind = ir.FunctionType(ir.VoidType(), [at.type, _INT, _INT, _INT])
            function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
            for_reading, into_second_cache, as_data = _INT(0), _INT(2), _INT(1)
            builder.call(function, [at, for_reading, into_second_cache, as_data])

    return _operation(types.void, (array, starts, offset), emit)


@intrinsic
def spread(_: Any, array: Any, start: Any, like: Any) -> Any:
    """A block shaped as `like`, whose row r repeats the number `array[start + r]`."""

    def emit(builder: Any, data: Any, start: Any, rows: Any) -> Any:
        first = builder.gep(data, [start])
        numbers = [builder.load(builder.gep(first, [_INT(r)])) for r in range(len(rows))]
        return [_splat(builder, like.row, number) for number in numbers]

    return _operation(like, (array, start, like), emit)


@intrinsic
def outer(_: Any, left: Any, right: Any) -> Any:
    """Each row of `left` times each row of `right`; the rows of `right` vary fastest."""

    def emit(builder: Any, lefts: Any, rights: Any) -> Any:
        return [builder.fmul(a, b, flags=_FLAGS) for a in lefts for b in rights]

    return _operation(Block(left.dtype, left.rows * right.rows), (left, right), emit)


@intrinsic
def add_rows(_: Any, start: Any, block: Any) -> Any:
    """The one-row `start` plus every row of `block`."""

    def emit(builder: Any, first: Any, rows: Any) -> Any:
        (total,) = first
        for row in rows:
            total = builder.fadd(total, row, flags=_FLAGS)
        return [total]

    return _operation(start, (start, block), emit)


@intrinsic
def row_totals(_: Any, block: Any) -> Any:
    """One row, whose lane r is the sum of row r; the lanes beyond are 0."""

    def emit(builder: Any, rows: Any) -> Any:
        rows = rows + [block.row(None)] * (LANES - len(rows))
        step = 1
        while len(rows) > 1:  # each round halves the rows, and the lanes that a row's sum is in
            own = [lane + (LANES if lane & step else 0) for lane in range(LANES)]
            other = [lane ^ step for lane in own]
            rows = [
                builder.fadd(_shuffle(builder, a, b, own), _shuffle(builder, a, b, other))
                for a, b in zip(rows[::2], rows[1::2], strict=True)
            ]
            step *= 2
        return rows

    return _operation(Block(block.dtype), (block,), emit)


@intrinsic
def total(_: Any, block: Any) -> Any:
    """The sum of a one-row block."""

    def emit(builder: Any, rows: Any) -> Any:
        (row,) = rows
        for step in (8, 4, 2, 1):
            row = builder.fadd(row, _shuffle(builder, row, row, (i ^ step for i in range(LANES))))
        return builder.extract_element(row, _INT(0))

    return _operation(block.dtype, (block,), emit)


@intrinsic
def keep(_: Any, block: Any, lanes: Any) -> Any:
    """`block`, with 0 in each lane whose bit in the integer `lanes` is clear."""

    def emit(builder: Any, rows: Any, bits: Any) -> Any:
        bits = builder.trunc(bits, ir.IntType(LANES))
        mask = builder.bitcast(bits, ir.VectorType(ir.IntType(1), LANES))
        return [builder.select(mask, row, block.row(None)) for row in rows]

    return _operation(block, (block, lanes), emit)


@intrinsic
def lanes_below(_: Any, block: Any, limit: Any) -> Any:
    """An integer with a bit set for each lane of a one-row block that is under `limit`."""

    def emit(builder: Any, rows: Any, number: Any) -> Any:
        mask = builder.fcmp_ordered("<", rows[0], _splat(builder, block.row, number))
        return builder.zext(builder.bitcast(mask, ir.IntType(LANES)), ir.IntType(64))

    return _operation(types.int64, (block, limit), emit)


def _define(function: Any, instruction: str) -> None:
    """Make the operator `function` apply LLVM's `instruction` to blocks, lane by lane."""

    @intrinsic
    def apply(_: Any, left: Any, right: Any) -> Any:
        block = max((left, right), key=lambda kind: getattr(kind, "rows", 0))

        def broadcast(builder: Any, operand: Any) -> list[Any]:
            rows = operand if isinstance(operand, list) else [_splat(builder, block.row, operand)]
            return rows * (block.rows // len(rows))

        def emit(builder: Any, lefts: Any, rights: Any) -> Any:
            pairs = zip(broadcast(builder, lefts), broadcast(builder, rights), strict=True)
            return [getattr(builder, instruction)(a, b, flags=_FLAGS) for a, b in pairs]

        return _operation(block, (left, right), emit)

    @overload(function, jit_options={"forceinline": True})
    def _(left, right):  # type: ignore[no-untyped-def]  # numba compares this signature
        if isinstance(left, Block) or isinstance(right, Block):
            return lambda left, right: apply(left, right)
        return None


for _name, _instruction in {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():
    _define(getattr(operator, _name), _instruction)
    _define(getattr(operator, f"i{_name}"), _instruction)
