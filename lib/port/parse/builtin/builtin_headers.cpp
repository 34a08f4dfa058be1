#include "port/parse/builtin/builtin_headers.h"

#include "core/embedded_file.h"
#include "port/parse/builtin/declarations.h"

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>

namespace hipwright {

std::span<const EmbeddedFile> handwrittenHeaders();

namespace {

/// Handwritten parts end so, to keep C++ tools from taking them for the project's own code.
constexpr std::string_view partEnding = ".in";

std::string includeLine(std::string_view name) {
  return fmt::format("#include <{}>\n", name);
}

/// Parts such as common.h are no toolkit's, and a project's header of that name must not hide them.
void includePartsByPath(const MappingTable& table,
                        const std::map<std::string_view, std::string_view>& handwritten,
                        std::map<std::string, std::string>& headers) {
  const auto isPart = [&](std::string_view name) {
    return name == "release.h" || (handwritten.contains(name) && !table.find(name));
  };
  constexpr std::string_view start = "#include <";
  for (auto& [header, text] : headers) {
    std::string toTop;
    for (long depth = std::ranges::count(header, '/'); depth > 0; --depth)
      toTop += "../";
    for (size_t at = text.find(start); at != std::string::npos; at = text.find(start, at + 1)) {
      const size_t end = text.find('>', at);
      const std::string name = text.substr(at + start.size(), end - at - start.size());
      if (isPart(name))
        text.replace(at, end + 1 - at, fmt::format("#include \"{}{}\"", toTop, name));
    }
  }
}

size_t sharedEnding(std::string_view a, std::string_view b) {
  return std::mismatch(a.rbegin(), a.rend(), b.rbegin(), b.rend()).first - a.rbegin();
}

/// By HIP header, macros that turn its names back into CUDA's.
std::map<std::string_view, std::string> aliasesByHipName(const MappingTable& table) {
  // Of the CUDA names that share an equivalent, the runtime's and the most alike stands for it.
  const auto likeness = [](const Mapping* row) {
    return std::pair(row->header == "cuda_runtime.h", sharedEnding(row->cuda, row->hip));
  };
  std::map<std::string_view, const Mapping*> origins;
  for (const Mapping& row : table.rows()) {
    const bool isRenamed = !row.hip.empty() && row.hip != row.cuda && !row.arguments;
    if (!isRenamed || row.kind == NameKind::header || row.kind == NameKind::field ||
        row.cuda.find("::") != std::string_view::npos || table.find(row.hip))
      continue;
    const Mapping*& origin = origins.try_emplace(row.hip, &row).first->second;
    origin = std::ranges::max(origin, &row, {}, likeness);
  }
  std::map<std::string_view, std::string> aliases;
  for (const auto& [hip, row] : origins)
    if (const Mapping* header = table.find(row->header))
      aliases[header->cuda] += fmt::format("#define {} {}\n", hip, row->cuda);
  return aliases;
}

void addHipHeaders(const MappingTable& table, std::map<std::string, std::string>& headers) {
  for (const auto& [name, aliases] : aliasesByHipName(table))
    headers[fmt::format("aliases/{}", name)] = "#pragma once\n" + includeLine(name) + aliases;
  std::map<std::string_view, std::set<std::string_view>> shownByHipHeader;
  for (const Mapping& row : table.rows())
    if (row.kind == NameKind::header && !row.hip.empty() && !table.find(row.hip))
      addVisibleHeaders(table, row.cuda, shownByHipHeader[row.hip]);
  for (const auto& [equivalent, shown] : shownByHipHeader) {
    // The originals come first, so that no alias can change their text.
    std::string text = "#pragma once\n";
    for (const std::string_view name : shown)
      text += includeLine(name);
    for (const std::string_view name : shown)
      if (const std::string aliases = fmt::format("aliases/{}", name); headers.contains(aliases))
        text += includeLine(aliases);
    headers[std::string(equivalent)] = text;
  }
}

/// Those by which extensions reach tensors and the dispatch on their types.
void addPyTorchHeaders(std::map<std::string, std::string>& headers) {
  constexpr llvm::StringRef names =
      "torch/all.h torch/extension.h torch/library.h torch/python.h torch/script.h torch/torch.h "
      "torch/types.h torch/serialize/tensor.h ATen/ATen.h ATen/AccumulateType.h ATen/Dispatch.h "
      "ATen/OpMathType.h ATen/Tensor.h ATen/TensorUtils.h ATen/core/Tensor.h c10/util/BFloat16.h "
      "c10/util/Half.h ATen/cuda/Atomic.cuh ATen/cuda/CUDAApplyUtils.cuh ATen/cuda/CUDAContext.h "
      "ATen/cuda/Exceptions.h c10/cuda/CUDAException.h c10/cuda/CUDAGuard.h c10/cuda/CUDAStream.h "
      "THC/THCAtomics.cuh";
  for (const llvm::StringRef name : llvm::split(names, ' '))
    headers[name.str()] =
        includeLine("pytorch.h") + (name.contains("cuda") ? includeLine("cuda_runtime.h") : "");
}

} // namespace

std::map<std::string, std::string> builtinHeaders(const MappingTable& table) {
  std::map<std::string_view, std::string_view> handwritten;
  for (const EmbeddedFile& part : handwrittenHeaders())
    handwritten[part.name.substr(0, part.name.size() - partEnding.size())] = part.bytes;
  std::map<std::string_view, std::string> declared = declareNames(table, handwritten);

  std::map<std::string, std::string> headers;
  for (const auto& [name, text] : handwritten)
    headers[std::string(name)] = fmt::format("#pragma once\n{}", text);
  headers["release.h"] = fmt::format("#define HIPWRIGHT_MAJOR {}\n#define HIPWRIGHT_MINOR {}\n",
                                     assumedRelease.major, assumedRelease.minor);
  for (const Mapping& row : table.rows()) {
    if (row.kind != NameKind::header)
      continue;
    std::string text = "#pragma once\n" + includeLine("common.h");
    if (row.cuda.starts_with("thrust/"))
      text += includeLine("thrust/containers.h");
    if (row.cuda.starts_with("cuda/"))
      text += includeLine("libcudacxx.h");
    // The headers that hold classes come first, since any other may use them.
    for (const std::string_view base : {"cuda_runtime.h", "cuda_fp16.h", "cuda_bf16.h"})
      if (llvm::is_contained(llvm::split(row.signature, ' '), llvm::StringRef(base)))
        text += includeLine(base);
    if (const auto part = handwritten.find(row.cuda); part != handwritten.end())
      text += part->second;
    text += declared[row.cuda];
    for (const llvm::StringRef name : llvm::split(row.signature, ' '))
      if (!name.empty())
        text += includeLine(name);
    headers[std::string(row.cuda)] = std::move(text);
  }
  addHipHeaders(table, headers);
  addPyTorchHeaders(headers);
  includePartsByPath(table, handwritten, headers);
  return headers;
}

void addVisibleHeaders(const MappingTable& table, std::string_view header,
                       std::set<std::string_view>& headers) {
  const Mapping* row = table.find(header);
  if (!row || !headers.insert(row->cuda).second)
    return;
  for (const llvm::StringRef name : llvm::split(row->signature, ' '))
    addVisibleHeaders(table, name, headers);
}

} // namespace hipwright
