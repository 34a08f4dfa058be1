"""Kernels that CuPy writes around the program's fragments, with the names that its manual gives."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

import numpy
from hipwright_verify import target

from ._arrays import asarray, ndarray, on_host
from ._raw import RawKernel

_THREADS = 128
_C_TYPES = {
    "bool": "bool",
    "int8": "signed char",
    "uint8": "unsigned char",
    "int16": "short",
    "uint16": "unsigned short",
    "int32": "int",
    "uint32": "unsigned int",
    "int64": "long long",
    "uint64": "unsigned long long",
    "float32": "float",
    "float64": "double",
}
_DECLARATIONS = """
typedef long long hipwright_index;
template <class T> struct CArray {
  T* values;
  hipwright_index count;
  __device__ hipwright_index size() const { return count; }
  __device__ T& operator[](hipwright_index at) const { return values[at]; }
};
"""


@dataclass
class _Parameter:
    is_raw: bool
    type: str
    name: str
    is_output: bool


def _parameters(text: str, are_outputs: bool) -> list[_Parameter]:
    declarations = [words for part in text.split(",") if (words := part.split())]
    return [
        _Parameter("raw" in words[:-2], words[-2], words[-1], are_outputs) for words in declarations
    ]


def _c_type(dtype: Any) -> str:
    name = numpy.dtype(dtype).name
    return _C_TYPES.get(name) or target.unsupported(f"CuPy's generated kernels for {name}")


def _packed(array: ndarray, shape: Any, order: Any = None) -> Any:
    """A contiguous array of this shape, with its axes in this order."""
    if array.shape != tuple(shape):
        array = on_host(numpy.broadcast_to)(array, shape)
    return asarray(array.transpose(order) if order else array, order="C")


class _Call:
    """One call's arguments, by their parameters."""

    def __init__(self, parameters: list[_Parameter], arguments: tuple[Any, ...]) -> None:
        inputs = sum(not parameter.is_output for parameter in parameters)
        if len(arguments) not in (inputs, len(parameters)):
            raise TypeError(f"Wrong number of arguments: {len(arguments)}")
        self.parameters = parameters
        self.given = dict(zip((parameter.name for parameter in parameters), arguments))
        self.types: dict[str, Any] = {}
        # Outputs decide before inputs, and arrays before numbers.
        for parameter in sorted(parameters, key=lambda p: (not self.is_array(p), not p.is_output)):
            if len(parameter.type) > 1:
                self.types[parameter.type] = numpy.dtype(parameter.type)
            elif (value := self.given.get(parameter.name)) is not None:
                self.types.setdefault(
                    parameter.type, numpy.dtype(getattr(value, "dtype", type(value)))
                )
            if (
                self.is_array(parameter)
                and self.given[parameter.name].dtype != self.types[parameter.type]
            ):
                raise TypeError(f"Type is mismatched. {parameter.name}")

    def is_array(self, parameter: _Parameter) -> bool:
        return isinstance(self.given.get(parameter.name), ndarray)

    def shape_of(self, parameters: list[_Parameter]) -> tuple[int, ...]:
        arrays = [self.given[p.name] for p in parameters if self.is_array(p) and not p.is_raw]
        return numpy.broadcast_shapes(*(array.shape for array in arrays))

    def add_outputs(self, shape: Any) -> Any:
        outputs = [
            self.given.setdefault(parameter.name, ndarray(shape, self.types[parameter.type]))
            if parameter.name not in self.given
            else self.given[parameter.name]
            for parameter in self.parameters
            if parameter.is_output
        ]
        return outputs[0] if len(outputs) == 1 else tuple(outputs)

    def bindings(self, are_outputs: bool, index: str) -> str:
        return "".join(
            f"{'' if are_outputs else 'const '}{_c_type(self.types[p.type])}& {p.name} = _raw_{p.name}[{index}];\n"
            for p in self.parameters
            if p.is_output == are_outputs and self.is_array(p) and not p.is_raw
        )

    def run(self, kernel: Any, body: str, arrays: dict[str, Any], count: int, threads: int) -> None:
        declarations, values, views = [], [], ""
        for parameter in self.parameters:
            name, c_type = parameter.name, _c_type(self.types[parameter.type])
            if not self.is_array(parameter):
                declarations.append(f"const {c_type} {name}")
                values.append(self.types[parameter.type].type(self.given[name]))
                continue
            if parameter.is_raw:
                arrays[name] = asarray(self.given[name], order="C")
                views += f"CArray<{c_type}> {name} = {{_raw_{name}, _size_{name}}};\n"
            declarations.append(f"{c_type}* _raw_{name}, hipwright_index _size_{name}")
            values += [arrays[name], arrays[name].size]
        typedefs = "".join(
            f"typedef {_c_type(t)} {name};\n" for name, t in self.types.items() if len(name) == 1
        )
        source = f"""{_DECLARATIONS}{typedefs}{kernel.preamble}
extern "C" __global__ void {kernel.name}({", ".join(declarations)}, hipwright_index _count) {{
{views}{body}
}}"""
        if count:
            RawKernel(source, kernel.name, kernel.options)(
                (-(-count // threads),), (threads,), (*values, count)
            )
        for parameter in self.parameters:
            given = self.given[parameter.name]
            if parameter.is_output and arrays[parameter.name].data.ptr != given.data.ptr:
                given[...] = arrays[parameter.name].reshape(given.shape)


class ElementwiseKernel:
    def __init__(
        self,
        in_params: str,
        out_params: str,
        operation: str,
        name: str = "kernel",
        reduce_dims: bool = True,
        preamble: str = "",
        no_return: bool = False,
        return_tuple: bool = False,
        options: Any = (),
        loop_prep: str = "",
        after_loop: str = "",
    ) -> None:
        self._parameters = _parameters(in_params, False) + _parameters(out_params, True)
        self._fragments = loop_prep, operation, after_loop
        self._returns = "nothing" if no_return else "tuple" if return_tuple else "outputs"
        self.name, self.preamble, self.options = name, preamble, options

    def __call__(self, *arguments: Any, size: int | None = None, block_size: int = _THREADS) -> Any:
        call = _Call(self._parameters, arguments)
        shape = call.shape_of(self._parameters) if size is None else (size,)
        outputs = call.add_outputs(shape)
        arrays = {
            p.name: _packed(call.given[p.name], shape)
            for p in self._parameters
            if call.is_array(p) and not p.is_raw
        }
        before, operation, after = self._fragments
        body = f"""const CArray<char> _ind = {{nullptr, _count}};
{before};
for (hipwright_index i = blockIdx.x * hipwright_index(blockDim.x) + threadIdx.x; i < _count;
     i += gridDim.x * hipwright_index(blockDim.x)) {{
{call.bindings(False, "i")}{call.bindings(True, "i")}{operation};
}}
{after};"""
        count = math.prod(shape)
        call.run(self, body, arrays, count, max(1, min(block_size, count)))
        if self._returns == "tuple" and not isinstance(outputs, tuple):
            return (outputs,)
        return None if self._returns == "nothing" else outputs


class ReductionKernel:
    """Each thread reduces all that goes into one result."""

    def __init__(
        self,
        in_params: str,
        out_params: str,
        map_expr: str,
        reduce_expr: str,
        post_map_expr: str,
        identity: Any,
        name: str = "reduce_kernel",
        reduce_type: str | None = None,
        reduce_dims: bool = True,
        preamble: str = "",
        options: Any = (),
    ) -> None:
        self._inputs = _parameters(in_params, False)
        self._outputs = _parameters(out_params, True)
        self._fragments = map_expr, reduce_expr, post_map_expr, "" if identity is None else identity
        self._type = reduce_type or self._outputs[0].type
        self.name, self.preamble, self.options = name, preamble, options

    def __call__(
        self, *arguments: Any, axis: Any = None, keepdims: bool = False, out: Any = None
    ) -> Any:
        call = _Call(self._inputs + self._outputs, arguments if out is None else (*arguments, out))
        shape = call.shape_of(self._inputs)
        axes = range(len(shape))
        reduced = list(axes) if axis is None else [axes[one] for one in numpy.atleast_1d(axis)]
        kept = [one for one in axes if one not in reduced]
        result = [1 if one in reduced else shape[one] for one in (axes if keepdims else kept)]
        outputs = call.add_outputs(result)
        arrays = {p.name: _packed(call.given[p.name], result) for p in self._outputs}
        for parameter in filter(call.is_array, self._inputs):
            if not parameter.is_raw:
                arrays[parameter.name] = _packed(call.given[parameter.name], shape, reduced + kept)
        mapping, reduction, last, identity = self._fragments
        body = f"""typedef {_C_TYPES.get(self._type, self._type)} _type_reduce;
const CArray<char> _in_ind = {{nullptr, {math.prod(shape)}}}, _out_ind = {{nullptr, _count}};
const hipwright_index _i = blockIdx.x * hipwright_index(blockDim.x) + threadIdx.x;
if (_i >= _count)
  return;
_type_reduce _total = _type_reduce({identity});
for (hipwright_index _j = _i, _J = 0; _j < _in_ind.size(); _j += _count, ++_J) {{
{call.bindings(False, "_j")}const _type_reduce _mapped = static_cast<_type_reduce>({mapping});
_total = [&](_type_reduce a, _type_reduce b) -> _type_reduce {{ return ({reduction}); }}(_total, _mapped);
}}
{call.bindings(True, "_i")}[&](_type_reduce a) {{ {last}; }}(_total);"""
        call.run(self, body, arrays, math.prod(result), _THREADS)
        return outputs
