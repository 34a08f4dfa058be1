#include "verify/remote/job.h"

#include "core/error.h"
#include "verify/remote/connection.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/BLAKE3.h>
#include <llvm/Support/TarWriter.h>

#include <array>
#include <csignal>
#include <fstream>
#include <link.h>
#include <thread>
#include <unistd.h>

namespace hipwright::remote {
namespace {

using llvm::StringRef;

/// It is one compound command, so the shell has read all of it before anything else is sent. Each
/// archive is sent only when it is asked for. A login script may have left a line unfinished.
constexpr std::string_view scriptText = R"sh({{
say() {{ printf '\nhipwright-job: %s\n' "$1"; }}
receive() {{ say "$1"; read -r size && head -c "$size" | tar -xf - -C "$2"; }}
eval {setup} </dev/null >&2 || {{ echo "the set-up command failed" >&2; exit 2; }}
[ "$(uname -sm)" = "Linux x86_64" ] || {{ echo "hipwright needs x86-64 Linux" >&2; exit 2; }}
work=$(mktemp -d "${{TMPDIR:-/tmp}}/hipwright-job.XXXXXX") || exit 2
trap 'rm -rf "$work"' EXIT
trap 'exit 129' HUP INT PIPE TERM
receive files "$work" || exit 2
(cd "$work/job" && xargs -0 chmod +x <executables) || exit 2
mkdir "$work/tmp" && export TMPDIR="$work/tmp" || exit 2
set -- "$work/job/hipwright"
if [ -n "{loader}" ] && ! "$1" --version >/dev/null 2>&1; then
  kept=${{XDG_CACHE_HOME:-$HOME/.cache}}/hipwright/libraries/{key}
  if [ ! -d "$kept" ]; then
    mkdir -p "$kept.$$" 2>/dev/null || {{ kept=$work/libraries; mkdir "$kept.$$"; }}
    receive libraries "$kept.$$" && chmod +x "$kept.$$/job/{loader}" && mv -T "$kept.$$/job" "$kept"
    rm -rf "$kept.$$"
  fi
  set -- "$kept/{loader}" --library-path "$kept" "$1"
fi
"$@" --version >/dev/null || exit 2
say started
"$@" {arguments} "$work/job/files"
exit
}}
)sh";

constexpr StringRef marker = "hipwright-job: ";

std::string forShell(StringRef word) {
  return "'" + llvm::join(llvm::split(word, '\''), R"('\'')") + "'";
}

std::string scriptFor(const Job& job) {
  std::string loader;
  llvm::BLAKE3 key;
  for (const fs::path& library : ownLibraries()) {
    if (library.filename().string().starts_with("ld-"))
      loader = library.filename();
    key.update(fmt::format("{} {} {}\n", library.string(), fs::file_size(library),
                           fs::last_write_time(library).time_since_epoch().count()));
  }
  Command words;
  for (const std::string& word : job.arguments)
    words.push_back(forShell(word));
  const std::string setup =
      job.options.setup.empty() ? ":" : "{ " + llvm::join(job.options.setup, "\n} && { ") + "\n}";
  return fmt::format(scriptText, fmt::arg("setup", forShell(setup)), fmt::arg("loader", loader),
                     fmt::arg("key", llvm::toHex(key.final<8>(), true)),
                     fmt::arg("arguments", llvm::join(words, " ")));
}

class Archive {
public:
  Archive() {
    auto writer = llvm::TarWriter::create((folder_ / "tar").string(), "job");
    if (!writer)
      throw Error("cannot write an archive: {}", llvm::toString(writer.takeError()));
    writer_ = std::move(*writer);
  }

  void add(const fs::path& name, const fs::path& file) {
    writer_->append(name.string(), readFile(file));
    // The archive keeps no modes.
    if ((fs::status(file).permissions() & fs::perms::owner_exec) != fs::perms::none)
      executables_ += "./" + name.string() + '\0';
  }

  void sendTo(Connection& connection) && {
    writer_->append("executables", executables_);
    writer_.reset();
    std::ifstream file(folder_ / "tar", std::ios::binary);
    std::string block = fmt::format("{}\n", fs::file_size(folder_ / "tar"));
    while (!block.empty() && connection.send(block)) {
      block.resize(size_t{1} << 20);
      block.resize(file.read(block.data(), std::ssize(block)).gcount());
    }
  }

private:
  TemporaryFolder folder_;
  std::unique_ptr<llvm::TarWriter> writer_;
  std::string executables_;
};

void sendFiles(const Job& job, Connection& connection) {
  Archive archive;
  archive.add("hipwright", "/proc/self/exe");
  job.files([&](const fs::path& name, const fs::path& file) { archive.add("files" / name, file); });
  std::move(archive).sendTo(connection);
}

void sendLibraries(Connection& connection) {
  Archive archive;
  for (const fs::path& library : ownLibraries())
    archive.add(library.filename(), library);
  std::move(archive).sendTo(connection);
}

Outcome explain(const Job& job, bool started, int status, StringRef complaints) {
  const bool isSlurm = job.location.transport == Transport::slurm;
  // What slurmstepd and srun say of scancel, a time limit, preemption and a withdrawn request.
  const bool isCancelled =
      isSlurm && (complaints.contains(" CANCELLED ") || complaints.contains("has been revoked") ||
                  complaints.contains("Force Terminated"));
  Outcome outcome = {started ? Ending::lost : Ending::neverStarted};
  if (isCancelled)
    outcome.ending = Ending::cancelled;
  const char* what = started ? "broke off" : "did not start";
  outcome.reasons = {fmt::format("the job at {} {}, and {} exited with status {}",
                                 job.location.text(), isCancelled ? "was cancelled" : what,
                                 isSlurm ? "srun" : "ssh", status)};
  constexpr size_t shown = 5;
  llvm::SmallVector<StringRef> lines;
  complaints.split(lines, '\n', -1, false);
  for (const StringRef line : llvm::ArrayRef(lines).take_back(shown))
    outcome.reasons.push_back("  | " + line.rtrim().str());
  return outcome;
}

} // namespace

std::vector<fs::path> ownLibraries() {
  std::vector<fs::path> libraries;
  dl_iterate_phdr(
      [](dl_phdr_info* library, size_t, void* found) {
        if (StringRef(library->dlpi_name).contains('/'))
          static_cast<std::vector<fs::path>*>(found)->emplace_back(library->dlpi_name);
        return 0;
      },
      &libraries);
  return libraries;
}

Outcome runJob(const Job& job, const std::function<void(std::string_view)>& onLine,
               const std::function<bool()>& mustStop) {
  Connection connection(shellCommand(job.location, job.options, job.gpus), mustStop);
  connection.send(scriptFor(job));
  bool started = false;
  while (const auto line = connection.readLine()) {
    StringRef request = *line;
    if (started)
      onLine(*line);
    else if (!request.consume_front(marker))
      continue;
    else if (request == "files")
      sendFiles(job, connection);
    else if (request == "libraries")
      sendLibraries(connection);
    else
      started = true;
  }
  const int status = connection.finish();
  return started && status == 0 ? Outcome()
                                : explain(job, started, status, connection.complaints());
}

void hangUpWithInput() {
  std::thread([] {
    for (std::array<char, 256> ignored;;)
      if (const ssize_t count = read(STDIN_FILENO, ignored.data(), ignored.size());
          count == 0 || (count < 0 && errno != EINTR))
        break;
    kill(getpid(), SIGHUP);
  }).detach();
}

} // namespace hipwright::remote
