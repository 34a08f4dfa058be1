#include "port/support/carried_support.h"

#include "core/cache/digest.h"
#include "port/support/declarations.h"
#include "port/support/support_headers.h"
#include "toolkit/nvcc/table_rows.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace hipwright {

std::span<const EmbeddedFile> hiprtcGapFiles();

namespace {

using llvm::StringRef;

constexpr StringRef opening = "#ifndef HIPWRIGHT_CARRIED_";
constexpr StringRef closing = "#endif // Written by hipwright (MIT licence).\n";

bool isCLibrarys(std::string_view header) {
  static const nvcc::Texts names = nvcc::split(
      "assert.h cassert float.h cfloat limits.h climits math.h stddef.h cstddef stdint.h "
      "stdio.h cstdio stdlib.h string.h",
      ' ');
  return llvm::is_contained(names, header);
}

/// The support headers need no more of these than hiprtc_gaps.inc has.
bool isReplaceable(StringRef header) {
  return isBuiltIntoHiprtc(header) ||
         llvm::is_contained({"type_traits", "utility", "limits", "cmath", "cstdint"}, header);
}

std::string replacing(StringRef text, StringRef from, StringRef to) {
  return llvm::join(llvm::split(text, from), to);
}

/// Those of the C library's names that hipRTC lacks, less those that the code defines itself.
std::string gapsFor(const CarriedNeeds& needs, const std::string& support) {
  std::set<std::string> names = namesIn(support);
  // NVRTC has these two built in.
  for (const std::string& name : needs.names)
    if (needs.hasCLibrary || name == "assert" || name == "NULL")
      names.insert(name);
  for (const std::string& macro : needs.definedMacros)
    names.erase(macro);
  return neededDeclarations(std::string(hiprtcGapFiles().front().bytes), names);
}

} // namespace

void CarriedNeeds::addCode(std::string code) {
  const LexedFile file{SourceText(std::move(code))};
  hasCLibrary |= llvm::any_of(file.includes(), [](const Include& include) {
    return isCLibrarys(include.name) || include.name == "cmath" || include.name == "cstdint";
  });
  for (size_t token = 0; token < file.tokens().size(); ++token) {
    if (file[token].isIdentifier())
      names.insert(std::string(file[token].text));
    if (file[token].is("define") && file[token - 1].is("#"))
      definedMacros.insert(std::string(file[token + 1].text));
  }
}

bool isBuiltIntoHiprtc(std::string_view header) {
  static const nvcc::Texts hips = nvcc::split(
      "hip/hip_runtime.h hip/hip_runtime_api.h hip/hip_fp16.h hip/hip_complex.h hip/hip_common.h "
      "hip/hip_cooperative_groups.h hip/hip_math_constants.h hip/hip_vector_types.h "
      "hip/device_functions.h hip/math_functions.h hip/driver_types.h hip/hip_texture_types.h "
      "cmath cstdint",
      ' ');
  return llvm::is_contained(hips, header) || isCLibrarys(header);
}

CarriedSupport carriedSupport(const CarriedNeeds& needs) {
  CarriedSupport support;
  // PyTorch would rename the first, and NVRTC is not told that it is NVIDIA's.
  std::string pasted =
      replacing(pastedSupport(needs.headers), "defined(__HIPCC__) || defined(__CUDACC__)", "1");
  pasted = replacing(pasted, "defined(__CUDACC__)", "!defined(__HIP__)");
  if (!needs.hasStandardLibrary) {
    std::string kept;
    for (const StringRef line : llvm::split(pasted, '\n'))
      if (!line.starts_with("#include <") ||
          !isReplaceable(line.split('<').second.split('>').first))
        kept += replacing(line, "std::", "hipwright_std::") + '\n';
    pasted = std::move(kept);
  }
  std::string body = neededDeclarations(pasted, needs.names, needs.hasStandardLibrary);
  if (!needs.hasStandardLibrary) {
    const std::vector<std::string> included = includesForAmd(body);
    if (!included.empty())
      support.lacking = included.front();
    body = gapsFor(needs, body) + body;
  }
  // PyCUDA puts a kernel's text inside extern "C".
  if (!body.empty())
    support.text =
        fmt::format("{0}{1}\n#define HIPWRIGHT_CARRIED_{1}\nextern \"C++\" {{\n{2}}}\n{3}",
                    opening.str(), digestOf(body).hex().substr(0, 8), body, closing.str());
  return support;
}

std::vector<ByteRange> findCarriedSupport(std::string_view text) {
  std::vector<ByteRange> blocks;
  for (size_t at = 0; (at = text.find(opening, at)) != std::string_view::npos;) {
    const size_t end = text.find(closing.drop_back(), at);
    if (end == std::string_view::npos)
      break;
    blocks.push_back({static_cast<unsigned>(at), static_cast<unsigned>(end + closing.size() - 1)});
    at = end;
  }
  return blocks;
}

} // namespace hipwright
