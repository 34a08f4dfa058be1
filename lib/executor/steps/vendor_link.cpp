// The runtime is one shared library, so that a program and its own libraries see one device. Each
// vendor library that can run is another, compiled when a program first calls it.
#include "core/error.h"
#include "executor/runtime_library.h"
#include "executor/steps/object_files.h"
#include "executor/steps/unit_object.h"
#include "toolkit/nvcc/vendor_libraries.h"

#include <llvm/Demangle/Demangle.h>

namespace hipwright::executor {
namespace {

using nvcc::VendorLibrary;

std::vector<std::string_view> namesOf(const VendorLibrary& library, const CpuTarget& target) {
  if (target.isAmd())
    return {library.hipName};
  return {library.cudaNames.begin(), library.cudaNames.end()};
}

/// Tells a vendor's function from one of the project's whose name starts alike.
class InstalledLibraries {
public:
  explicit InstalledLibraries(const CpuTarget& target) : target_(target) {}

  bool mayDefine(const VendorLibrary& library, const std::string& symbol) {
    const auto [entry, isNew] = symbols_.try_emplace(&library);
    const fs::path folder = target_.isAmd() ? target_.rocm().libraries : target_.cuda().libraries();
    if (isNew)
      for (const std::string_view name : namesOf(library, target_))
        for (const fs::path& place : {folder, folder / "stubs"})
          entry->second.addThoseOf(place / fmt::format("lib{}.so", name));
    // A kit may have a library's headers alone.
    return entry->second.defined.empty() || entry->second.defined.contains(symbol);
  }

private:
  const CpuTarget& target_;
  std::map<const VendorLibrary*, Symbols> symbols_;
};

/// The per-thread form of a function differs only in which stream is the default.
std::string plainFormOf(llvm::StringRef symbol) {
  for (const llvm::StringRef ending : {"_ptsz", "_ptds", "_spt"})
    symbol.consume_back(ending);
  return symbol.str();
}

/// CUDA 13 dropped these old names. An original that calls one still serves as the reference.
std::string successorOf(llvm::StringRef symbol) {
  if (symbol == "cudaThreadExit")
    return "cudaDeviceReset";
  const bool isOld =
      symbol.consume_front("cudaThread") &&
      llvm::is_contained(
          {"Synchronize", "GetLimit", "SetLimit", "GetCacheConfig", "SetCacheConfig"}, symbol);
  return isOld ? "cudaDevice" + symbol.str() : "";
}

std::string stubFor(const std::string& symbol, const Symbols& supplied) {
  const std::string label = fmt::format(".weak {0}\n.type {0},@function\n{0}:\n", symbol);
  for (const std::string& same : {plainFormOf(symbol), successorOf(symbol)})
    if (supplied.defined.contains(same))
      return label + fmt::format("jmp {}@PLT\n", same);
  const std::string name = llvm::demangle(plainFormOf(symbol));
  return label +
         fmt::format("leaq 1f(%rip), %rdi\njmp hipwright_unsupported@PLT\n1: .asciz \"{}\"\n",
                     name.substr(0, name.find('(')));
}

bool needsPeers(llvm::StringRef symbol) {
  return symbol.ends_with("EnablePeerAccess") || symbol.ends_with("MemPoolSetAccess");
}

/// The library that each of the inputs' calls to a vendor is for.
std::map<std::string, const VendorLibrary*> vendorCalls(const VendorLinkRequest& request,
                                                        const CpuTarget& target) {
  Symbols own;
  for (const fs::path& input : request.inputs)
    own.addThoseOf(input);
  // The compilers link the runtime without being told.
  const auto isLinked = [&](const VendorLibrary& library) {
    return !request.named || &library == &nvcc::vendorLibraries().front() ||
           llvm::any_of(*request.named, [&](const std::string& name) {
             return target.isAmd() ? name == library.hipName
                                   : nvcc::matchesAny(library.cudaNames, name);
           });
  };
  std::map<std::string, const VendorLibrary*> calls;
  for (const std::string& symbol : own.needed)
    if (const VendorLibrary* library = own.defined.contains(symbol)
                                           ? nullptr
                                           : nvcc::libraryOfFunction(llvm::demangle(symbol));
        library && isLinked(*library))
      calls.emplace(symbol, library);
  return calls;
}

} // namespace

Command vendorLinkWords(const VendorLinkRequest& request, const CpuTarget& target) {
  const auto calls = vendorCalls(request, target);
  std::set<fs::path> libraries = {sharedRuntime(target, request.folder)};
  std::set<const VendorLibrary*> seen;
  for (const VendorLibrary* library : llvm::make_second_range(calls))
    if (!library->cudaNames.empty() && seen.insert(library).second)
      if (const auto path = sharedLibrary(library->cudaNames.front(), target, request.folder))
        libraries.insert(*path);
  Symbols supplied;
  for (const fs::path& library : libraries)
    supplied.addThoseOf(library);

  InstalledLibraries installed(target);
  std::string stubs;
  for (const auto& [symbol, library] : calls)
    if (!supplied.defined.contains(symbol) &&
        (installed.mayDefine(*library, symbol) || supplied.defined.contains(successorOf(symbol))))
      stubs += stubFor(symbol, supplied);

  if (llvm::any_of(llvm::make_first_range(calls), needsPeers))
    stubs += ".weak hipwright_uses_peers\nhipwright_uses_peers: .byte 0\n";

  Command words;
  if (!stubs.empty())
    words.push_back(assembledOnce(stubs, request.folder));
  // The runtime must come before the C library even if only another library calls it, since it
  // keeps the clock.
  words.insert(words.end(), {"--push-state", "--no-as-needed", "-Bdynamic"});
  if (target.code.checksHost)
    for (const std::string name : {"libasan.so", "libubsan.so"})
      words.push_back(
          llvm::StringRef(runProcess({"gcc", "-print-file-name=" + name}).out).trim().str());
  words.insert(words.end(), libraries.begin(), libraries.end());
  words.insert(words.end(), {"-lm", "--pop-state"});
  return words;
}

} // namespace hipwright::executor
