#include "port/rules/analysis/spelling.h"

#include "port/rules/rules.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>

namespace hipwright {

bool hasVendorPrefix(std::string_view name) {
  llvm::StringRef rest = llvm::StringRef(name).ltrim('_');
  // A toolkit header's include guard, such as __DRIVER_TYPES_H__.
  if (rest.size() < name.size() && rest.rtrim('_').ends_with("_H"))
    return true;
  rest.consume_front("make_");
  const bool prefixed = rest.starts_with_insensitive("cu") || rest.starts_with_insensitive("nv") ||
                        rest.starts_with_insensitive("nccl");
  return prefixed && name != "cuda";
}

bool isCudaKeyword(std::string_view name) {
  constexpr std::string_view keywords[] = {
      "__global__",    "__device__",      "__host__",          "__shared__", "__constant__",
      "__managed__",   "__forceinline__", "__launch_bounds__", "__align__",  "__grid_constant__",
      "__syncthreads", "threadIdx",       "blockIdx",          "blockDim",   "gridDim"};
  return std::ranges::count(keywords, name) > 0;
}

bool mayHoldCuda(const Project& project, const MappingTable& table, FileId file,
                 llvm::function_ref<bool(size_t)> counts) {
  const SourceFile& source = project.sources[file];
  const auto tokens = source.lexed.tokens();
  const auto isCudas = [&](const Token& token) {
    if (!token.isIdentifier() || (counts && !counts(&token - tokens.data())))
      return false;
    if (isCudaKeyword(token.text) || isGuardMacro(token.text))
      return true;
    // A macro may paste the rest of the name on.
    return hasVendorPrefix(token.text) &&
           (table.find(token.text) || source.lexed[&token - tokens.data() + 1].is("##"));
  };
  for (const auto& [include, target] : llvm::zip(source.lexed.includes(), project.includes[file]))
    if (target.toolkitHeader &&
        (!counts || counts(source.lexed.directives()[include.directive].tokens.begin)))
      return true;
  return source.language == Language::cuda || source.path.extension() == ".cuh" ||
         std::ranges::any_of(tokens, isCudas) || !findLaunches(source.lexed).empty();
}

} // namespace hipwright
