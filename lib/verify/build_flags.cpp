#include "verify/build_flags.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include <map>

namespace hipwright::verify {
namespace {

using llvm::StringRef;

struct Library {
  const char* cuda;
  const char* cudaHeader; ///< A pattern.
  const char* hip;
  const char* hipHeader;
};

constexpr Library libraries[] = {
    {"cublas", "^cublas(_v2|_api|Xt)?\\.h", "hipblas", "hipblas\\.h"},
    {"cublasLt", "^cublasLt\\.h", "hipblaslt", "hipblaslt\\.h"},
    {"cufft", "^cufft", "hipfft", "^hipfft"},
    {"curand", "^curand\\.h", "hiprand", "hiprand\\.h"},
    {"cusolver", "^cusolver", "hipsolver", "^hipsolver"},
    {"cusparse", "^cusparse", "hipsparse", "^hipsparse"},
    {"cudnn", "^cudnn", "MIOpen", "^miopen/"},
    {"nccl", "^nccl\\.h", "rccl", "rccl\\.h"},
    {"nvrtc", "^nvrtc\\.h", "hiprtc", "hiprtc\\.h"},
    {nullptr, nullptr, "roctx64", "roctx\\.h"},
    {nullptr, nullptr, "rocblas", "rocblas\\.h"},
    {"cuda", "^cuda\\.h", nullptr, nullptr},
    {"cudart", nullptr, nullptr, nullptr},
    {"cudadevrt", nullptr, nullptr, nullptr},
    {"nvToolsExt", nullptr, "roctx64", nullptr},
};

/// An option of nvcc's that Clang lacks, with what Clang takes in its place.
struct Translation {
  std::vector<StringRef> names; ///< With one dash; nvcc takes two as well.
  bool takesValue = false;
  std::map<StringRef, StringRef> byValue;
};

const Translation architectureOptions = {
    {"-arch", "-gpu-architecture", "-code", "-gpu-code", "-gencode", "-generate-code"}, true};
const Translation hostOptions = {{"-Xcompiler", "-compiler-options"}, true};
const Translation translations[] = {
    {{"-use_fast_math"}, false, {{"", "-ffast-math"}}},
    {{"-rdc", "-relocatable-device-code"}, true, {{"true", "-fgpu-rdc"}}},
    {{"-fmad"}, true, {{"false", "-ffp-contract=off"}}},
    {{"-ftz"}, true, {{"true", "-fgpu-flush-denormals-to-zero"}}},
    {{"-default-stream"}, true, {{"per-thread", "-fgpu-default-stream=per-thread"}}},
    {{"-extended-lambda", "-expt-extended-lambda", "-expt-relaxed-constexpr", "-lineinfo",
      "-generate-line-info", "-G", "-Wno-deprecated-gpu-targets"}},
    {{"-maxrregcount", "-Xptxas", "-ptxas-options", "-threads", "-ccbin", "-prec-div", "-prec-sqrt",
      "-diag-suppress", "-Xcudafe"},
     true},
};

/// If `flags` starts with the option, removes it and returns its value.
std::optional<StringRef> take(llvm::ArrayRef<std::string>& flags, const Translation& option) {
  auto [name, value] = StringRef(flags.front()).split('=');
  if (!llvm::is_contained(option.names, name.starts_with("--") ? name.drop_front() : name))
    return std::nullopt;
  flags = flags.drop_front();
  if (option.takesValue && value.empty() && !flags.empty())
    value = flags.consume_front();
  return value;
}

/// Removes the first flag from `flags`, and returns what Clang takes for it.
Command takeForClang(llvm::ArrayRef<std::string>& flags) {
  if (const auto value = take(flags, hostOptions)) {
    llvm::SmallVector<StringRef> words;
    llvm::SplitString(*value, words, ", ");
    return {words.begin(), words.end()};
  }
  for (const Translation& translation : translations) {
    if (const auto value = take(flags, translation)) {
      const auto replacement = translation.byValue.find(*value);
      return replacement == translation.byValue.end() ? Command()
                                                      : Command{replacement->second.str()};
    }
  }
  const std::string& flag = flags.consume_front();
  for (const Library& library : libraries)
    if (library.cuda && flag == std::string("-l") + library.cuda)
      return library.hip ? Command{std::string("-l") + library.hip} : Command();
  return {flag};
}

} // namespace

Command compilerFlags(const SourceTree& tree, Vendor vendor) {
  Command result;
  // What nvcc and hipcc do to device code when they are not told.
  if (llvm::none_of(tree.flags, [](const std::string& flag) { return flag.starts_with("-O"); }))
    result.emplace_back("-O3");
  for (llvm::ArrayRef<std::string> flags = tree.flags; !flags.empty();) {
    if (take(flags, architectureOptions))
      continue;
    if (vendor == Vendor::Nvidia)
      result.push_back(flags.consume_front());
    else
      llvm::append_range(result, takeForClang(flags));
  }
  return result;
}

Command libraryFlags(const SourceTree& tree, Vendor vendor) {
  Command flags;
  for (const Library& library : libraries) {
    const char* pattern = vendor == Vendor::Nvidia ? library.cudaHeader : library.hipHeader;
    if (pattern && llvm::any_of(tree.outsideHeaders, [&](const std::string& header) {
          return llvm::Regex(pattern).match(header);
        }))
      flags.push_back(std::string("-l") + (vendor == Vendor::Nvidia ? library.cuda : library.hip));
  }
  return flags;
}

} // namespace hipwright::verify
