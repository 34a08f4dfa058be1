import pytest
import torch
from row_sums import row_sums


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64])
@pytest.mark.parametrize("shape", [(1, 1), (8, 100), (7, 33)])
def test_row_sums(dtype, shape):
    matrix = torch.randn(shape, dtype=dtype, device="cuda")
    torch.testing.assert_close(row_sums(matrix), matrix.sum(dim=1))
