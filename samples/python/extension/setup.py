from setuptools import setup
from torch.utils.cpp_extension import CUDA_HOME, BuildExtension, CUDAExtension

if CUDA_HOME is None:
    raise SystemExit("row_sums needs the CUDA toolkit")

setup(
    name="row_sums",
    version="1.0",
    packages=["row_sums"],
    ext_modules=[
        CUDAExtension(
            "row_sums._kernels",
            ["row_sums/kernels.cu"],
            extra_compile_args={
                "cxx": ["-O2"],
                "nvcc": ["-O2", "--fmad=false", "-gencode", "arch=compute_80,code=compute_80"],
            },
        )
    ],
    cmdclass={"build_ext": BuildExtension},
)
