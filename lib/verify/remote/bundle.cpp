#include "verify/remote/bundle.h"

#include "core/error.h"
#include "core/system/shell.h"
#include "verify/remote/job.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/SHA256.h>

namespace hipwright::verify {
namespace {

constexpr const char* folderName = "hipwright-bundle";

constexpr std::string_view scriptText = R"sh(#!/bin/sh
# Builds, runs and times the programs of this bundle on this machine's GPUs, and leaves
# hipwright.record in the current folder. Its options are those of `hipwright verify`, as in
#   run --on nvidia:1 --record h100.record
set -eu
bundle=$(cd "$(dirname "$0")" && pwd)
if ! (cd "$bundle" && sha256sum --quiet --check sums >&2); then
  echo "hipwright: error: this bundle is damaged, or was edited; unpack it again" >&2
  exit 2
fi
set -- "$bundle/hipwright" verify --bundled "$bundle/files" "$@"
if [ -n {loader} ] && ! "$1" --version >/dev/null 2>&1; then
  set -- "$bundle/libraries/"{loader} --library-path "$bundle/libraries" "$@"
fi
exec "$@"
)sh";

/// A line for sha256sum, which marks the names that it must unescape.
std::string sumOf(const fs::path& name, std::string_view bytes) {
  std::string escaped;
  for (const char letter : name.native())
    escaped += letter == '\n' ? "\\n" : std::string(letter == '\\' ? 2 : 1, letter);
  return fmt::format("{}{}  {}\n", escaped == name.native() ? "" : "\\",
                     llvm::toHex(llvm::SHA256::hash(llvm::arrayRefFromStringRef(bytes)), true),
                     escaped);
}

} // namespace

void writeBundle(const JobDescription& job, const fs::path& file) {
  const TemporaryFolder scratch;
  const fs::path root = scratch / folderName;
  std::string loader, sums;
  const auto add = [&](const fs::path& name, const fs::path& source) {
    writeFile(root / name, readFile(source), fs::status(source).permissions());
  };
  add("hipwright", "/proc/self/exe");
  for (const fs::path& library : remote::ownLibraries()) {
    add("libraries" / library.filename(), library);
    if (library.filename().native().starts_with("ld-"))
      loader = library.filename();
  }
  addJobFiles(job, [&](const fs::path& name, const fs::path& source) {
    add("files" / name, source);
    sums += sumOf("files" / name, readFile(source));
  });
  writeFile(root / "sums", sums);
  using enum fs::perms;
  writeFile(root / "run", fmt::format(scriptText, fmt::arg("loader", shellWord(loader))),
            owner_all | group_read | group_exec | others_read | others_exec);

  const fs::path archive = scratch / "out" / file.filename();
  fs::create_directory(archive.parent_path());
  const ProcessResult packed = runProcess({"tar", "--owner=0", "--group=0", "--force-local", "-caf",
                                           archive, "-C", scratch.path(), folderName});
  if (packed.status != 0)
    throw Error("cannot write '{}': {}", file.string(), packed.err);
  writeFile(file, readFile(archive));
}

} // namespace hipwright::verify
