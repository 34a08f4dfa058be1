// The real linker, with the executor's libraries in place of the vendors'.
#include "executor/steps/link_flags.h"
#include "toolkit/nvcc/vendor_libraries.h"
#include "verify/build/build_flags.h"
#include "verify/build/stand_ins/call.h"

#include <llvm/ADT/STLExtras.h>

namespace hipwright::verify::stand_ins {
namespace {

using llvm::StringRef;

/// "cublas" for libcublas.so.12.
std::string libraryNameOf(const fs::path& file) {
  const std::string whole = file.filename();
  auto [name, ending] = StringRef(whole).split('.');
  return name.consume_front("lib") && (ending == "a" || ending.starts_with("so")) ? name.str() : "";
}

/// With each -l and -L in one word.
Command withJoinedValues(const Command& words) {
  Command all;
  for (StringRef word : words) {
    if (!all.empty() && (all.back() == "-l" || all.back() == "-L"))
      all.back() += word;
    else if (word.consume_front("--library="))
      all.push_back("-l" + word.str());
    else if (word.consume_front("--library-path="))
      all.push_back("-L" + word.str());
    else
      all.push_back(word.str());
  }
  return all;
}

/// A project may name a library of its own as a vendor does.
std::optional<fs::path> findInTree(StringRef word, const Command& words, const fs::path& tree) {
  std::vector<fs::path> places = {word.str()};
  if (word.consume_front("-l"))
    for (const std::string& flag : words)
      for (const std::string& file :
           {"lib" + word.str() + ".so", "lib" + word.str() + ".a", word.drop_front().str()})
        if (flag.starts_with("-L"))
          places.push_back(fs::path(flag.substr(2)) / file);
  for (const fs::path& place : places)
    if (std::error_code absent; isWithin(fs::canonical(place, absent), tree))
      return place;
  return std::nullopt;
}

/// As the vendors' compilers are told, for a link by GCC on a machine with no GPU.
Command wordsForKit(const executor::CpuTarget& target) {
  if (target.isAmd())
    return {"-L" + target.rocm().libraries.string(), "--allow-shlib-undefined"};
  const fs::path libraries = target.cuda().libraries();
  return {"-L" + libraries.string(), "-L" + (libraries / "stubs").string()};
}

} // namespace

void standInForLinker(const Call& call) {
  const Command given = withJoinedValues(withResponseFiles(call.words()));
  if (llvm::any_of(given, [](StringRef word) {
        return llvm::is_contained({"-r", "--relocatable", "-static", "--version", "--help"}, word);
      }))
    call.passOn(call.words());

  if (call.setup().isForGpu)
    call.passOn(joined({call.words(), wordsForKit(call.setup().target)}));

  executor::VendorLinkRequest request = {.folder = call.folder() / runtimeFolder};
  request.named.emplace();
  Command words, read;
  for (const auto& [index, word] : llvm::enumerate(given)) {
    const bool isValue =
        index > 0 &&
        llvm::is_contained({"-o", "-soname", "-h", "-plugin", "-dynamic-linker"}, given[index - 1]);
    StringRef rest = word;
    std::string name;
    if (rest.consume_front("-l:") || !rest.starts_with("-"))
      name = libraryNameOf(rest.str());
    else if (rest.consume_front("-l"))
      name = rest;
    if (!isValue && nvcc::isVendorLibrary(name)) {
      const auto own = findInTree(word, given, call.setup().tree);
      if (!own) {
        request.named->insert(name);
        continue;
      }
      read.push_back(*own);
    }
    words.push_back(word);
    if (!isValue && word != "-o")
      read.push_back(word);
  }
  request.inputs = executor::linkerInputs(read);
  if (request.inputs.empty())
    call.passOn(call.words());
  const Command ours = executor::vendorLinkWords(request, call.setup().target);
  words.insert(llvm::find(words, "-lc"), ours.begin(), ours.end());
  call.passOn(words);
}

} // namespace hipwright::verify::stand_ins
