"""pycuda.elementwise"""

from __future__ import annotations

import re
from typing import Any

import numpy

from .compiler import SourceModule
from .driver import Function, Stream
from .gpuarray import GPUArray, _grid_for
from .tools import context_dependent_memoize, ctype_to_dtype

_THREADS = 128


@context_dependent_memoize
def _function(source: str, name: str, options: tuple[str, ...]) -> Function:
    text = "#include <pycuda-complex.hpp>\n" + source
    return SourceModule(text, options=options, no_extern_c=True).get_function(name)


def _converted(parameters: str, arguments: tuple[Any, ...]) -> tuple[list[Any], GPUArray]:
    """Gives each number its parameter's type. The first array sets the kernel's length."""
    declarations = parameters.split(",")
    if len(arguments) != len(declarations):
        raise TypeError(f"the kernel takes {len(declarations)} arguments")
    values, arrays = [], []
    for declaration, argument in zip(declarations, arguments):
        if "*" in declaration or "[" in declaration:
            if not argument.flags.forc:
                raise RuntimeError("the kernel cannot deal with non-contiguous arrays")
            arrays.append(argument)
            values.append(argument)
        else:
            words = re.sub(r"\b(const|volatile)\b", "", declaration).split()
            values.append(ctype_to_dtype(" ".join(words[:-1])).type(argument))
    return values, arrays[0]


class ElementwiseKernel:
    def __init__(
        self,
        arguments: str,
        operation: str,
        name: str = "kernel",
        keep: bool = False,
        options: Any = None,
        preamble: str = "",
        loop_prep: str = "",
        after_loop: str = "",
    ) -> None:
        self._parameters = arguments
        self._name = name
        self._options = tuple(options or ())
        self._parts = preamble, loop_prep, operation, after_loop

    def _source(self, takes_range: bool) -> str:
        """The operation may use the names that PyCUDA's kernel has."""
        preamble, before, operation, after = self._parts
        bounds, index, loop = (
            "size_t n",
            "size_t i",
            "i = cta_start + tid; i < n; i += total_threads",
        )
        if takes_range:
            bounds, index = "long start, long stop, long step", "long i"
            loop = "i = start + (cta_start + tid) * step; step < 0 ? i > stop : i < stop; i += total_threads * step"
        return f"""{preamble}
extern "C" __global__ void {self._name}({self._parameters}, {bounds}) {{
  const size_t tid = threadIdx.x, cta_start = blockIdx.x * blockDim.x, total_threads = gridDim.x * blockDim.x;
  {index};
  {before};
  for ({loop}) {{
    {operation};
  }}
  {after};
}}"""

    def __call__(self, *arguments: Any, stream: Stream | None = None, **bounds: Any) -> None:
        values, first = _converted(self._parameters, arguments)
        chosen = bounds.pop("range", None)
        if (part := bounds.pop("slice", None)) is not None:
            chosen = slice(*part.indices(first.size))
        if bounds:
            raise TypeError(f"invalid keyword arguments specified: {', '.join(bounds)}")
        indices = (
            range(chosen.start or 0, chosen.stop, chosen.step or 1) if chosen else range(first.size)
        )
        limits = [indices.start, indices.stop, indices.step] if chosen else [first.size]
        _function(self._source(bool(chosen)), self._name, self._options)(
            *values,
            *map(numpy.int64, limits),
            block=(_THREADS,),
            grid=_grid_for(len(indices), _THREADS),
            stream=stream,
        )
