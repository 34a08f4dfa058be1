"""Python imports this as it starts, in each process of a build or a run that verify makes."""

import os

from hipwright_verify import imports, pycuda_work, repeatable, target, torch_builds, torch_device

os.environ["PYTEST_ADDOPTS"] = os.environ.get("PYTEST_ADDOPTS", "") + " -p no:cacheprovider"
imports.watch()
repeatable.fix_seeds()
if not target.HAS_GPU:
    torch_builds.install()
if target.IS_ON_CPU:
    repeatable.use_imaginary_clock()
    pycuda_work.install()
    torch_device.install()
