"""Uses each part of hipwright_pycuda. Its original runs on the real PyCUDA."""

import numpy
import pycuda.autoinit  # noqa: F401
import pycuda.driver as cuda
from pycuda import cumath, gpuarray
from pycuda.compiler import SourceModule
from pycuda.elementwise import ElementwiseKernel
from pycuda.reduction import ReductionKernel
from pycuda.scan import ExclusiveScanKernel, InclusiveScanKernel


def show(name, array):
    values = array.get()
    print(name, values.dtype, values.shape, values.ravel()[:6].tolist())


host = numpy.linspace(0.5, 4, 12, dtype=numpy.float32).reshape(3, 4)
a, b = gpuarray.to_gpu(host), gpuarray.to_gpu(host[::-1].copy())
whole = gpuarray.arange(600, dtype=numpy.int32)
columns = gpuarray.to_gpu(numpy.asfortranarray(host))

show("sum", a + b)
show("scaled", 2 * a - 1)
show("by a double", a * numpy.float64(0.5))
show("whole by a fraction", whole * 0.5)
show("quotient", 1 / a)
show("power", a**2)
show("greater", a > b)
show("choice", gpuarray.if_positive(a - b, a, b))
show("where", gpuarray.where(a < b, a, b))
show("maximum", gpuarray.maximum(a, b))
show("root", cumath.sqrt(a))
show("total", gpuarray.sum(whole))
show("dot", gpuarray.dot(a, b))
show("largest", gpuarray.max(a))
show("row", a[1])
show("columns", columns)
show("columns in one row", columns.ravel())
show("doubles", a.astype(numpy.float64))
show("ones", gpuarray.ones_like(a))

step = ElementwiseKernel("int by, int* x", "x[i] += by * i", "step")
step(2, whole)
step(1, whole, range=slice(10, 500, 7))
show("stepped", whole)
show("odd", ReductionKernel(numpy.int32, "0", "a + b", "x[i] & 1", "int* x")(whole))
show("inclusive", InclusiveScanKernel(numpy.int32, "a + b")(whole.copy()))
show("exclusive", ExclusiveScanKernel(numpy.int32, "a + b", "0")(whole.copy()))

waves = gpuarray.to_gpu(numpy.exp(1j * host).astype(numpy.complex64))
ElementwiseKernel(
    "pycuda::complex<float>* z", "z[i] = sqrt(z[i]) / conj(z[i]) + pycuda::complex<float>()"
)(waves)
waves.get()

module = SourceModule("""
__constant__ float factor;
__global__ void scale(float* x, float offset) { x[threadIdx.x] = x[threadIdx.x] * factor + offset; }
""")
cuda.memcpy_htod(module.get_global("factor")[0], numpy.float32(3))
scale = module.get_function("scale")
scale(cuda.InOut(host), numpy.float32(1), block=(12, 1, 1))
memory, stream = cuda.to_device(host), cuda.Stream()
scale.prepare("Pf").prepared_async_call((1, 1), (12, 1, 1), stream, memory, 2)
stream.synchronize()
print(cuda.from_device_like(memory, host).tolist())
