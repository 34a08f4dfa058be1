#include "mappings/table.h"

#include "core/error.h"
#include "mappings/format.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

#include <algorithm>
#include <deque>
#include <tuple>

namespace hipwright {
namespace {

bool holdsFor(const Mapping& row, Version rocm) {
  return row.since <= rocm && (!row.until || rocm < *row.until);
}

bool overlap(const Mapping& first, const Mapping& second) {
  return first.arguments == second.arguments &&
         (holdsFor(first, second.since) || holdsFor(second, first.since));
}

using RowSpan = std::span<const Mapping* const>;

RowSpan rowsNamed(RowSpan sorted, std::string_view name) {
  return std::ranges::equal_range(sorted, name, {}, &Mapping::cuda);
}

void inherit(ParsedRow& row, RowSpan replaced) {
  Mapping& mapping = row.mapping;
  mapping.isUsers = true;
  mapping.library = "user";
  if (replaced.empty())
    return;
  const Mapping& old = *replaced.front();
  mapping.library = old.library;
  if (row.hasKind && mapping.kind != old.kind)
    return;
  mapping.kind = old.kind;
  if (mapping.header.empty())
    mapping.header = old.header;
  if (mapping.signature.empty())
    mapping.signature = old.signature;
}

/// The rows of every release, sorted by name. Rows are large, so only pointers to them are moved.
class AllRows {
public:
  /// Each built-in file is sorted, and no name is in two of them.
  AllRows() {
    for (const EmbeddedFile& file : mappingFiles()) {
      const std::string_view library = file.name.substr(0, file.name.rfind('.'));
      std::vector<const Mapping*> added;
      for (ParsedRow& row : files_.emplace_back(parseRows(file.bytes, file.name))) {
        row.mapping.library = library;
        added.push_back(&row.mapping);
      }
      merge(added);
    }
  }

  void addUserFile(std::string_view text, const fs::path& path) {
    std::vector<ParsedRow>& parsed = files_.emplace_back(parseRows(text, path.string()));
    std::ranges::sort(parsed, {}, [](const ParsedRow& row) {
      return std::tie(row.mapping.cuda, row.mapping.arguments, row.line);
    });
    std::vector<const Mapping*> added;
    for (ParsedRow& row : parsed) {
      for (const Mapping* const& earlier : rowsNamed(added, row.mapping.cuda))
        if (overlap(*earlier, row.mapping))
          throw Error("{}:{}: '{}' already has a row, on line {}", path.string(), row.line,
                      earlier->cuda, parsed[&earlier - added.data()].line);
      inherit(row, rowsNamed(sorted_, row.mapping.cuda));
      added.push_back(&row.mapping);
    }
    std::erase_if(sorted_,
                  [&](const Mapping* row) { return !rowsNamed(added, row->cuda).empty(); });
    merge(added);
  }

  RowSpan sorted() const { return sorted_; }

private:
  void merge(RowSpan added) {
    std::vector<const Mapping*> all(sorted_.size() + added.size());
    std::ranges::merge(sorted_, added, all.begin(), {}, &Mapping::cuda, &Mapping::cuda);
    sorted_ = std::move(all);
  }

  std::deque<std::vector<ParsedRow>> files_;
  std::vector<const Mapping*> sorted_;
};

/// Why none of a name's rows holds for every call in this release.
std::string explainGap(RowSpan rows, Version rocm) {
  for (const Mapping* row : rows)
    if (row->since > rocm && !row->hip.empty())
      return fmt::format("ROCm {0} has {1}; port with --rocm {0} to use it", row->since.text(),
                         row->hip);
  for (const Mapping* row : llvm::reverse(rows))
    if (row->until && *row->until <= rocm && !row->hip.empty())
      return fmt::format("ROCm {} removed {}", row->until->text(), row->hip);
  return "no row of the table holds for this use";
}

} // namespace

struct MappingTable::Index {
  Version rocm;
  std::deque<std::string> texts; ///< A deque, as the rows' views must outlive its growth.
  std::vector<Mapping> rows;

  /// Takes what holds of one name's rows, and sees to it that a general row comes first.
  void select(RowSpan named) {
    const auto isGeneral = [&](const Mapping* row) {
      return !row->arguments && holdsFor(*row, rocm);
    };
    if (std::ranges::none_of(named, isGeneral)) {
      const Mapping& model = *named.front();
      rows.push_back({.cuda = model.cuda,
                      .kind = model.kind,
                      .status = MappingStatus::unsupported,
                      .since = rocm,
                      .header = model.header,
                      .signature = model.signature,
                      .note = texts.emplace_back(explainGap(named, rocm)),
                      .library = model.library,
                      .isUsers = model.isUsers});
    }
    for (const Mapping* row : named)
      if (holdsFor(*row, rocm))
        rows.push_back(*row);
  }
};

Version parseRocmOption(std::string_view text) {
  const auto version = text == "7.x" ? Version{7, 0} : Version::parse(text);
  if (!version || (*version != oldestRocm && version->major != 7))
    throw Error("--rocm {}: give 6.4, or a release of ROCm 7 such as 7.0 or 7.2", text);
  return *version;
}

MappingTable::MappingTable(Version rocm, const std::vector<fs::path>& userFiles)
    : index_(std::make_unique<Index>(Index{.rocm = rocm})) {
  AllRows files;
  for (const fs::path& path : userFiles)
    files.addUserFile(index_->texts.emplace_back(readFile(path)), path);
  const RowSpan all = files.sorted();
  index_->rows.reserve(all.size());
  for (auto first = all.begin(); first != all.end();) {
    const auto last = std::find_if(first + 1, all.end(),
                                   [&](const Mapping* row) { return row->cuda != (*first)->cuda; });
    index_->select({first, last});
    first = last;
  }
}

MappingTable::~MappingTable() = default;

Version MappingTable::rocm() const {
  return index_->rocm;
}

const Mapping* MappingTable::find(std::string_view cuda, std::optional<unsigned> arguments) const {
  const auto named = rowsOf(cuda);
  for (const Mapping& row : named)
    if (row.arguments == arguments)
      return &row;
  return named.empty() ? nullptr : &named.front();
}

std::span<const Mapping> MappingTable::rowsOf(std::string_view cuda) const {
  return std::ranges::equal_range(rows(), cuda, {}, &Mapping::cuda);
}

std::span<const Mapping> MappingTable::rows() const {
  return index_->rows;
}

std::vector<std::string_view> MappingTable::nearNames(std::string_view name) const {
  constexpr std::size_t mostNames = 5;
  const unsigned limit = std::clamp<unsigned>(name.size() / 4, 1, 4);
  const llvm::StringRef wanted = name;
  std::vector<std::pair<unsigned, std::string_view>> near;
  for (const Mapping& row : rows()) {
    if (row.arguments || name.empty())
      continue;
    // "BlockReduce" is as good as "cub::BlockReduce".
    const llvm::StringRef whole = row.cuda;
    const llvm::StringRef last = whole.contains(':') ? whole.rsplit(':').second : whole;
    const unsigned distance = std::min(wanted.edit_distance_insensitive(whole, true, limit),
                                       wanted.edit_distance_insensitive(last, true, limit));
    if (distance <= limit)
      near.emplace_back(distance, row.cuda);
  }
  std::ranges::sort(near);
  std::vector<std::string_view> names;
  for (const auto& [distance, cuda] : near)
    if (names.size() < mostNames && distance <= near.front().first + 1)
      names.push_back(cuda);
  return names;
}

} // namespace hipwright
