"""Writing an ONNX graph from a checkpoint's tensors, in float or with int8 weights.

The int8 graph scales its activations by the whole input, so it takes one sequence at a time and
has no attention mask: a text's result then never depends on its neighbours.
"""

from typing import Any

import ml_dtypes  # noqa: F401 (teaches NumPy to read bfloat16 checkpoints)
import numpy as np
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper

FUSED = "com.microsoft"
# Without VNNI, x86 sums two products of bytes in 16 bits. Full-range weights would overflow that.
WEIGHT_RANGE = 63
# A normalised value seldom lies further from zero than this.
NORMAL_PEAK = 3
ALL = slice(None)

Weights = NDArray[np.float32]


class Builder:
    """Each method adds nodes and returns the name of their output."""

    def __init__(self, tensors: Any, config: dict[str, Any], quantize: bool) -> None:
        self._tensors = tensors
        self._config = config
        self._quantize = quantize
        self._keys = {_plain_name(key): key for key in tensors.keys()}  # noqa: SIM118 (no dict)
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []

    def serialize(self, output: str) -> bytes:
        names = ["input_ids", "token_type_ids", *([] if self._quantize else ["attention_mask"])]
        shape: list[int | str] = [1 if self._quantize else "batch", "tokens"]
        inputs = [helper.make_tensor_value_info(name, TensorProto.INT64, shape) for name in names]
        outputs = [helper.make_tensor_value_info(output, TensorProto.FLOAT, None)]
        graph = helper.make_graph(self._nodes, "encoder", inputs, outputs, self._constants)
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=8)
        return bytes(model.SerializeToString())

    def _look_up(self, name: str) -> str:
        table = self._read(f"{name}.weight")
        if not self._quantize:
            return self._op("Gather", table, "input_ids")
        rows, scales = to_int8(table, axis=1, limit=127)
        words = self._op("Cast", self._op("Gather", rows, "input_ids"), to=TensorProto.FLOAT)
        return self._op("Mul", words, self._op("Gather", scales, "input_ids"))

    def _padding(self) -> str:
        return "" if self._quantize else self._op("Cast", "attention_mask", to=TensorProto.INT32)

    def _even_out(self, state: str, norm: str, readers: list[str]) -> tuple[str, Weights | None]:
        """Shrink the few channels that `norm` makes large; `readers` grow by the same factors.

        Otherwise those channels take up all 8 bits. This is SmoothQuant, with the norm's own
        weights in place of calibration data.
        """
        if not self._quantize:
            return state, None
        gain, shift = self._read(f"{norm}.weight"), self._bias(norm)
        peaks = NORMAL_PEAK * np.abs(gain) + np.abs(shift)
        weights = np.concatenate([self._read(f"{name}.weight") for name in readers])
        factors = np.sqrt((peaks + 1e-5) / (np.abs(weights).max(axis=0) + 1e-5))
        return self._op("Mul", state, 1 / factors), factors

    def _dense(
        self, value: str, name: str, factors: Weights | None = None, rows: slice = ALL
    ) -> str:
        """`rows` picks one of several products that the checkpoint keeps in one matrix."""
        if not self._quantize:
            return self._float_dense(value, name, rows)
        weight, bias = self._read(f"{name}.weight")[rows], self._bias(name)[rows]
        weight = weight if factors is None else weight * factors
        columns, scales = to_int8(weight.T, axis=0, limit=WEIGHT_RANGE)
        return self._op("DynamicQuantizeMatMul", value, columns, scales[0], "", bias, domain=FUSED)

    def _stepped_dense(self, value: str, name: str, peaks: str, zero: int) -> str:
        """Each token goes into bytes by its own peak. The byte `zero` stands for zero."""
        steps = self._op("Div", peaks, np.array(255 - zero, np.float32))
        origin = np.array(zero, np.uint8)
        zeros = self._op("Expand", origin, self._op("Shape", value, start=1, end=2))
        flat_steps = self._op("Reshape", steps, ints(-1))
        rows = self._op("QuantizeLinear", value, flat_steps, zeros, axis=1)
        columns, scales = to_int8(self._read(f"{name}.weight").T, axis=0, limit=WEIGHT_RANGE)
        inputs = (rows, columns, steps, scales[0], origin)
        product = self._op("MatMulIntegerToFloat", *inputs, domain=FUSED)
        return self._op("Add", product, bias) if (bias := self._bias(name)).any() else product

    def _float_dense(self, value: str, name: str, rows: slice = ALL) -> str:
        product = self._op("MatMul", value, self._read(f"{name}.weight")[rows].T)
        return self._op("Add", product, self._bias(name)[rows])

    def _first_token(self, state: str) -> str:
        return self._op("Slice", state, ints(0), ints(1), ints(1))

    def _bias(self, name: str) -> Weights:
        if f"{name}.bias" in self._keys:
            return self._read(f"{name}.bias")
        return np.zeros(len(self._read(f"{name}.weight")), np.float32)

    def _op(self, kind: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        output = f"{kind}_{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, names, [output], **attributes))
        return output

    def _constant(self, array: NDArray[Any]) -> str:
        name = f"constant_{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(array, name))
        return name

    def _read(self, name: str) -> Weights:
        return np.asarray(self._tensors.get_tensor(self._keys[name]), np.float32)


def to_int8(weights: Weights, axis: int, limit: int) -> tuple[NDArray[np.int8], Weights]:
    scales = np.maximum(np.abs(weights).max(axis, keepdims=True), 1e-12) / np.float32(limit)
    return np.rint(weights / scales).astype(np.int8), scales


def ints(*values: int) -> NDArray[np.int64]:
    return np.array(values, np.int64)


def _plain_name(key: str) -> str:
    key = key.removeprefix("bert.").removeprefix("roberta.").removeprefix("model.")
    return key.replace("Norm.gamma", "Norm.weight").replace("Norm.beta", "Norm.bias")
