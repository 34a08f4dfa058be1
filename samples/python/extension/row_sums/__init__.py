from pathlib import Path

import torch

torch.ops.load_library(next(Path(__file__).parent.glob("_kernels*.so")))
row_sums = torch.ops.row_sums.row_sums
