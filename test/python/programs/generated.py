"""Holds the kernels that CuPy writes around a program's fragments to NumPy's results."""

import cupy
import numpy

host = numpy.arange(24, dtype=numpy.float32).reshape(2, 3, 4)
x = cupy.asarray(host)

difference = cupy.ElementwiseKernel("T x, T y", "T z", "z = (x - y) * (x - y)", "difference")
assert (difference(x, x[0, 0]).get() == (host - host[0, 0]) ** 2).all()
assert (difference(x.T, 5).get() == (host.T - 5) ** 2).all()
difference(x[:, 0], 1, x[:, 1])
host[:, 1] = (host[:, 0] - 1) ** 2
assert (x.get() == host).all()

mirror = cupy.ElementwiseKernel("raw T x", "T y", "y = x[_ind.size() - 1 - i]", "mirror")
assert (mirror(x, size=24).get() == host.ravel()[::-1]).all()

squares = cupy.ReductionKernel("T x", "T y", "x * x", "a + b", "y = -a", "0", "squares")
for axis in (None, 0, -1, (0, 2)):
    assert numpy.array_equal(squares(x, axis=axis).get(), -(host * host).sum(axis))
assert squares(x, axis=1, keepdims=True).shape == (2, 1, 4)

module = cupy.RawModule(
    code="template <class T> __global__ void fill(T* x, T value) { x[threadIdx.x] = value; }",
    name_expressions=["fill<double>"],
)
filled = cupy.zeros(5)
with cupy.cuda.Stream():
    module.get_function("fill<double>")((1,), (4,), (filled, 2.5))
assert filled.get().tolist() == [2.5] * 4 + [0]
