# shellcheck shell=bash disable=SC2154 # test/run defines cache.
# Python with a PyTorch for the CPU and the real PyCUDA, and the checkers of our own Python.
if [[ ! -x $cache/python-1/bin/python ]]; then
  unpack_conda "$cache/python-1" python=3.13 'pytorch=2.14.1=cpu*' pycuda=2025.1.2 numpy \
    pytest setuptools ninja ruff=0.16 mypy=1.20 || true
fi
