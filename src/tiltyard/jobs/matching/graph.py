"""Write an ONNX graph. The few fields needed here do not justify the `onnx` package."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

_ELEMENT = {"float32": 1, "int8": 3, "int64": 7}


class Graph:
    """Each method returns the name of the value that it adds. Numbers are onnx.proto's fields."""

    def __init__(self) -> None:
        self._fields: list[bytes] = []

    def input(self, name: str, dtype: str) -> str:
        self._fields.append(_field(11, _value(name, dtype)))
        return name

    def op(self, kind: str, *inputs: str | NDArray[Any], **attributes: float | list[int]) -> str:
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        result = f"v{len(self._fields)}"
        domain, _, kind = kind.rpartition(".")
        node = [_field(1, name) for name in names]
        node += [_field(2, result), _field(4, kind), _field(7, domain)]
        node += [_field(5, _attribute(name, value)) for name, value in attributes.items()]
        self._fields.append(_field(1, b"".join(node)))
        return result

    def model(self, output: str) -> bytes:
        graph = b"".join([*self._fields, _field(2, "graph"), _field(12, _value(output, "float32"))])
        opsets = _field(8, _field(2, 20)) + _field(8, _field(1, "com.microsoft") + _field(2, 1))
        return _field(1, 9) + opsets + _field(7, graph)  # IR 9

    def _constant(self, array: NDArray[Any]) -> str:
        name = f"v{len(self._fields)}"
        tensor = [_field(1, size) for size in array.shape]
        tensor += [_field(2, _ELEMENT[array.dtype.name]), _field(8, name)]
        self._fields.append(_field(5, b"".join([*tensor, _field(9, array.tobytes())])))
        return name


def _value(name: str, dtype: str) -> bytes:
    return _field(1, name) + _field(2, _field(1, _field(1, _ELEMENT[dtype])))


def _attribute(name: str, value: float | list[int]) -> bytes:
    if isinstance(value, list):
        return _field(1, name) + _field(20, 7) + b"".join(_field(8, item) for item in value)
    if isinstance(value, int):
        return _field(1, name) + _field(20, 2) + _field(3, value)
    return _field(1, name) + _field(20, 1) + _varint(2 << 3 | 5) + np.float32(value).tobytes()


def _field(number: int, value: int | str | bytes) -> bytes:
    if isinstance(value, int):
        return _varint(number << 3) + _varint(value)
    data = value.encode() if isinstance(value, str) else value
    return _varint(number << 3 | 2) + _varint(len(data)) + data


def _varint(value: int) -> bytes:
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + _varint(value >> 7)
