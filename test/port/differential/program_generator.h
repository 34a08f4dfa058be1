// Random CUDA programs that have one right output: they stay clear of what CUDA itself leaves open,
// such as signed overflow, fused products, approximate functions and the bits of a NaN.
#pragma once

#include <string>

namespace hipwright::test {

/// One source that holds a program for each of `count` seeds, each in a namespace of its own. It
/// prints a line for each statement: its text, and its value in every thread.
std::string generatePrograms(unsigned firstSeed, unsigned count);

} // namespace hipwright::test
