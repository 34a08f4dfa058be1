// The macros with which a command line steers the toolkit's headers: mappings/nvcc/switches.tsv.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace hipwright::nvcc {

/// What HIP's compiler gets for a word such as -D__CUDA_NO_HALF_OPERATORS__ or -U...: HIP's switch
/// last, after CUDA's if the project may test that. Any other word comes back alone.
std::vector<std::string> hipDefinitions(std::string_view word);

/// CUDA's, for those that are a name alone.
std::vector<std::string_view> switchNames();

} // namespace hipwright::nvcc
