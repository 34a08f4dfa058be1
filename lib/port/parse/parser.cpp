#include "port/parse/parser.h"

#include "core/cache/archive.h"
#include "port/parse/builtin/builtin_headers.h"
#include "port/parse/builtin/stored_builtins.h"
#include "port/parse/clang_run.h"
#include "port/parse/parser_state.h"
#include "port/parse/prelude/prelude_guard.h"
#include "port/parse/prelude/preludes.h"

#include <fmt/core.h>

#include <algorithm>

namespace hipwright {
namespace {

using Inspector = std::function<void(ParsedUnit&)>;

struct Basis {
  std::vector<Stamp> stamps;
  /// The bases of the preludes, which are long, and are stored once for all units.
  std::vector<Digest> preludes;

  auto members() { return std::tie(stamps, preludes); }
};

bool mentionsArchitecture(const LexedFile& file) {
  return std::ranges::any_of(file.tokens(),
                             [](const Token& token) { return token.is("__CUDA_ARCH__"); });
}

std::vector<std::string_view> viewsOf(const std::vector<fs::path>& paths) {
  std::vector<std::string_view> views;
  views.reserve(paths.size());
  for (const fs::path& path : paths)
    views.emplace_back(path.native());
  return views;
}

} // namespace

class Parser::Session {
public:
  Session(const Project& project, const MappingTable& table, const fs::path& toolkit,
          ParserOptions options)
      : state_{project, table, toolkit, llvm::makeIntrusiveRefCnt<ParserFiles>(project.sources),
               llvm::StringSet<>()},
        files_(*state_.files), options_(std::move(options)), checker_(files_),
        program_(tableDigest(table)) {}

  const Dialect& dialectOf(const Unit& unit) {
    const Language language = unit.language == Language::header ? Language::cuda : unit.language;
    const std::pair key(language, standardFor(unit));
    auto known = dialects_.find(key);
    if (known == dialects_.end())
      known = dialects_.emplace(key, makeDialect(language, key.second, state_.toolkit)).first;
    return known->second;
  }

  void prepare() {
    if (preludes_)
      return;
    if (state_.toolkit.empty())
      builtins_ = addBuiltinHeaders(state_.table, options_.store, files_);
    preludes_.emplace(options_.store, files_, checker_, builtins_.digest);
    for (const Mapping& row : state_.table.rows())
      if (row.cuda.find(':') != std::string_view::npos)
        state_.memberNames.insert(row.cuda.substr(row.cuda.rfind(':') + 1));
  }

  bool hasDevicePass(const Unit& unit) {
    return dialectOf(unit).language == Language::cuda &&
           std::ranges::any_of(unit.reached, [&](FileId file) {
             return mentionsArchitecture(state_.project.sources[file].lexed);
           });
  }

  Facts parse(const Unit& unit, Pass pass, const Inspector& inspect) {
    prepare();
    std::vector<std::string> definitions = unit.flags.definitions;
    if (pass == Pass::device)
      definitions.insert(definitions.begin(),
                         fmt::format("-D__CUDA_ARCH__={}", assumedArchitecture));
    Facts facts = parseWith(unit, pass, definitions, inspect);
    files_.forgetTexts();
    return facts;
  }

  bool findsStandardHeaders(const Unit& unit) {
    const auto finds = [&](std::string_view name) {
      return std::ranges::any_of(dialectOf(unit).systemFolders, [&](const std::string& folder) {
        return !files_.look(fmt::format("{}/{}", folder, name)).error;
      });
    };
    return finds("stdio.h") && (unit.language == Language::c || finds("utility"));
  }

  Digest keyOf(const Unit& unit) {
    const SourceSet& sources = state_.project.sources;
    std::vector<Digest> texts;
    texts.reserve(unit.reached.size());
    for (const FileId file : unit.reached)
      texts.push_back(files_.stateOf(sources[file]));
    // Files are numbered by what else the run holds.
    std::ranges::sort(texts);
    return digestOf(pack(program_, dialectOf(unit).digest, unit.language,
                         files_.stateOf(sources[unit.file]), texts, unit.flags.definitions,
                         viewsOf(unit.flags.includeFolders), viewsOf(unit.flags.forcedIncludes),
                         viewsOf(unit.inferredFolders)));
  }

  std::string takeBasis() {
    Basis basis{files_.takeStamps()};
    for (const auto& [digest, packed] : std::exchange(preludesUsed_, {})) {
      basis.preludes.push_back(digest);
      if (basesStored_.insert(digest).second && !options_.store.get(digest))
        options_.store.put(digest, packed);
    }
    return pack(std::move(basis));
  }

  bool basisHolds(std::string_view packed, const Unit& unit) {
    const auto preludeHolds = [&](Digest prelude) {
      if (!checker_.knows(prelude)) {
        const std::optional<Blob> stored = options_.store.get(prelude);
        if (!stored)
          return false;
        checker_.learn(prelude, stored->bytes);
      }
      return checker_.holdsFor(prelude, dialectOf(unit), unit);
    };
    const std::optional<Basis> basis = unpack<Basis>(packed);
    return basis && files_.areCurrent(basis->stamps) &&
           std::ranges::all_of(basis->preludes, preludeHolds);
  }

  ParseCounts counts;

private:
  /// Starts from the widest prelude that turns out to change nothing.
  Facts parseWith(const Unit& unit, Pass pass, std::span<const std::string> definitions,
                  const Inspector& inspect) {
    Facts facts;
    const Dialect& dialect = dialectOf(unit);
    const auto parseFrom = [&](const Prelude* prelude) {
      const Invocation invocation =
          makeInvocation(dialect, state_.project.sources[unit.file].path, definitions);
      addIncludeOptions(*invocation, unit);
      Facts found;
      ParsedUnit parsed(state_, unit, pass, found);
      std::optional<PreludeGuard> guard;
      if (prelude)
        startFrom(*prelude, dialect, *invocation);
      if (prelude && prelude->isWide)
        guard.emplace(*prelude, files_, parsed);
      if (!runClang(invocation, files_, parsed, guard ? &*guard : nullptr, inspect))
        return false;
      facts = std::move(found);
      if (prelude)
        preludesUsed_.emplace(prelude->contents.basisDigest, prelude->contents.packedBasis);
      ++(!prelude ? counts.plain : prelude->isWide ? counts.wide : counts.narrow);
      return true;
    };
    for (const bool isWide : {true, false}) {
      const bool isHopeful = options_.usePreludes && !(isWide && unsuitedToWide_ == unit.file);
      const Prelude* prelude =
          isHopeful ? preludes_->find(dialect, isWide, unit, definitions) : nullptr;
      if (prelude && parseFrom(prelude))
        return facts;
      if (prelude)
        unsuitedToWide_ = unit.file;
    }
    parseFrom(nullptr);
    return facts;
  }

  ParserState state_;
  ParserFiles& files_;
  ParserOptions options_;
  BasisChecker checker_;
  Digest program_;
  std::map<std::pair<Language, std::string>, Dialect> dialects_;
  StoredBuiltins builtins_;
  std::optional<Preludes> preludes_;
  std::map<Digest, std::string_view> preludesUsed_;
  std::set<Digest> basesStored_;
  /// The latest file that spoiled the wide prelude, as its other parses most likely would.
  std::optional<FileId> unsuitedToWide_;
};

Parser::Parser(const Project& project, const MappingTable& table, const fs::path& toolkit,
               ParserOptions options)
    : session_(std::make_unique<Session>(project, table, toolkit, std::move(options))) {}

Parser::~Parser() = default;

Facts Parser::parse(const Unit& unit, const Inspector& inspect) const {
  if (!hasDevicePass(unit))
    return parse(unit, Pass::only, inspect);
  Facts facts = parse(unit, Pass::host, inspect);
  facts.append(parse(unit, Pass::device, inspect));
  return facts;
}

Facts Parser::parse(const Unit& unit, Pass pass, const Inspector& inspect) const {
  return session_->parse(unit, pass, inspect);
}

bool Parser::hasDevicePass(const Unit& unit) const {
  return session_->hasDevicePass(unit);
}

std::string Parser::errorsIn(const Unit& unit) const {
  std::string errors;
  parse(unit, [&](ParsedUnit& parsed) {
    for (const Complaint& complaint : parsed.complaints())
      if (complaint.isError)
        errors +=
            fmt::format("{}: {}\n", complaint.at.printToString(parsed.sources()), complaint.text);
  });
  return errors;
}

void Parser::prepare(const Unit& unit) const {
  session_->prepare();
  session_->dialectOf(unit);
}

bool Parser::findsStandardHeaders(const Unit& unit) const {
  return session_->findsStandardHeaders(unit);
}

Digest Parser::keyOf(const Unit& unit) const {
  return session_->keyOf(unit);
}

std::string Parser::takeBasis() const {
  return session_->takeBasis();
}

bool Parser::basisHolds(std::string_view basis, const Unit& unit) const {
  return session_->basisHolds(basis, unit);
}

ParseCounts Parser::counts() const {
  return session_->counts;
}

} // namespace hipwright
