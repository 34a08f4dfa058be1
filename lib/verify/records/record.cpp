#include "verify/records/record.h"

#include "verify/records/program_fields.h"
#include "verify/records/trial_line.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Errno.h>

#include <unistd.h>

namespace hipwright::verify {
namespace {

constexpr const char* formatName = "hipwright-record";
constexpr int formatVersion = 1;

struct StoredProgram {
  RecordedProgram recorded;
  std::string hash;
  std::string expected;
  std::map<std::string, std::string> expectedOutputs;
};

struct Heading {
  std::vector<stored::StoredTarget> targets;
  std::vector<StoredProgram> programs;
};

} // namespace

namespace stored {

template <>
struct Fields<StoredProgram> {
  static void visit(auto& program, auto field) {
    Fields<Program>::visit(program.recorded.program, field);
    field("hash", program.hash);
    field("sourceHashes", program.recorded.fingerprint.sources);
    field("portHashes", program.recorded.fingerprint.port);
    field("findings", program.recorded.findings);
    field("expected", program.expected);
    field("expectedOutputs", program.expectedOutputs);
  }
};

template <>
struct Fields<Heading> {
  static void visit(auto& heading, auto field) {
    field("targets", heading.targets);
    field("programs", heading.programs);
  }
};

} // namespace stored

namespace {

StoredProgram pack(const RecordedProgram& recorded) {
  const Program& program = recorded.program;
  StoredProgram packed = {recorded, hashOf(recorded.fingerprint.sources)};
  if (!program.settings.expected.empty())
    packed.expected = readFile(program.folder / program.settings.expected);
  for (const OutputFile& output : program.settings.outputs)
    if (const fs::path file = program.folder / "expected" / output.path; fs::is_regular_file(file))
      packed.expectedOutputs[output.path] = readFile(file);
  return packed;
}

RecordedProgram unpack(StoredProgram packed, const fs::path& folder) {
  Program& program = packed.recorded.program;
  Settings& settings = program.settings;
  if (packed.hash != hashOf(packed.recorded.fingerprint.sources))
    throw Error("the hash of {} is not that of its files", program.name);
  for (const std::string& pattern : settings.text.ignore)
    if (whyPatternIsInvalid(pattern))
      throw Error("'{}' is not a regular expression", pattern);
  for (OutputFile& output : settings.outputs)
    output.path = checkedOutputPath(output.path);

  program.folder = folder;
  if (!settings.expected.empty()) {
    settings.expected = checkedOutputPath(settings.expected.filename());
    writeFile(folder / settings.expected, packed.expected);
  }
  for (const auto& [name, bytes] : packed.expectedOutputs)
    writeFile(folder / "expected" / checkedOutputPath(name), bytes);
  return std::move(packed.recorded);
}

/// It comes before all else, because another version may have other keys.
llvm::json::Value readFirstLine(std::istream& file, const fs::path& path) {
  std::string line;
  std::getline(file, line);
  auto value = llvm::json::parse(line);
  const llvm::json::Object* object = value ? value->getAsObject() : nullptr;
  if (!value)
    llvm::consumeError(value.takeError());
  if (!object || object->getString("format") != formatName)
    throw Error("'{}' is not a whole record; `hipwright verify --record FILE` makes one",
                path.string());
  if (const auto version = object->getInteger("version"); version != formatVersion)
    throw Error("'{}' is a record of version {}, and this hipwright reads version {}",
                path.string(), version.value_or(0), formatVersion);
  return std::move(*value);
}

void readTrials(std::istream& file, const fs::path& folder, Record& record) {
  std::set<std::pair<size_t, size_t>> seen;
  for (std::string line; std::getline(file, line) && !file.eof();) {
    auto [program, target, trial] =
        readTrialLine(line, folder / fmt::format("trial-{}", seen.size()));
    if (program >= record.programs.size() || target >= record.targets.size() ||
        !seen.emplace(program, target).second)
      throw Error("a trial is out of place");
    checkTrial(trial, record.targets[target]);
    record.programs[program].trials[target] = std::move(trial);
  }
  if (seen.empty() || seen.size() < record.programs.size() * record.targets.size())
    throw Error("it is cut short");
}

} // namespace

Record readRecord(const fs::path& path, const fs::path& folder) {
  std::ifstream file(path, std::ios::binary);
  if (!file)
    throw Error("cannot read '{}': {}", path.string(), llvm::sys::StrError());
  const llvm::json::Value first = readFirstLine(file, path);
  try {
    Heading heading;
    stored::decode(first, heading, "the heading");
    Record record = {path};
    for (const stored::StoredTarget& target : heading.targets)
      record.targets.push_back(target.target());
    for (const auto& [index, program] : llvm::enumerate(heading.programs)) {
      record.programs.push_back(
          unpack(std::move(program), folder / fmt::format("program-{}", index)));
      record.programs.back().trials.resize(record.targets.size());
    }
    readTrials(file, folder, record);
    return record;
  } catch (const Error& error) {
    throw Error("the record '{}' is damaged: {}", path.string(), error.what());
  }
}

RecordWriter::RecordWriter(const Record& heading)
    : path_(heading.path), draft_(fmt::format("{}.{}.part", path_.string(), getpid())) {
  Heading packed;
  for (const Target& target : heading.targets)
    packed.targets.push_back(stored::StoredTarget::of(target));
  for (const RecordedProgram& program : heading.programs)
    packed.programs.push_back(pack(program));
  llvm::json::Value first = stored::encode(packed);
  llvm::json::Object& object = *first.getAsObject();
  object["format"] = formatName;
  object["version"] = formatVersion;
  object["tool"] = std::string(toolVersion());

  if (std::error_code ignored; path_.has_parent_path())
    fs::create_directories(path_.parent_path(), ignored);
  file_.open(draft_, std::ios::binary);
  check();
  file_ << stored::toLine(first);
}

RecordWriter::~RecordWriter() {
  std::error_code ignored;
  fs::remove(draft_, ignored);
}

void RecordWriter::add(size_t program, const std::vector<Trial>& trials, const Settings& settings) {
  for (const auto& [target, trial] : llvm::enumerate(trials))
    file_ << trialLine(program, target, trial, settings);
  check();
}

void RecordWriter::finish() {
  file_.close();
  check();
  fs::rename(draft_, path_);
}

void RecordWriter::check() const {
  if (!file_)
    throw Error("cannot write '{}': {}", path_.string(), llvm::sys::StrError());
}

} // namespace hipwright::verify
