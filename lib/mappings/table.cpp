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

std::span<const Mapping> rowsNamed(std::span<const Mapping> sorted, std::string_view name) {
  return std::ranges::equal_range(sorted, name, {}, &Mapping::cuda);
}

/// Both lists are sorted by name, and so is the result.
template <typename Row>
std::vector<Row> merged(const std::vector<Row>& first, const std::vector<Row>& second) {
  std::vector<Row> all;
  all.reserve(first.size() + second.size());
  std::ranges::merge(first, second, std::back_inserter(all), {}, &Mapping::cuda, &Mapping::cuda);
  return all;
}

/// The rows of every release. Each file is sorted, and no name is in two files.
std::vector<Mapping> builtInRows() {
  std::vector<std::vector<ParsedRow>> files;
  std::vector<const Mapping*> order;
  for (const EmbeddedFile& file : mappingFiles()) {
    std::vector<const Mapping*> added;
    for (ParsedRow& row : files.emplace_back(parseRows(file.bytes, file.name))) {
      row.mapping.library = file.name.substr(0, file.name.rfind('.'));
      added.push_back(&row.mapping);
    }
    order = merged(order, added);
  }
  std::vector<Mapping> rows;
  rows.reserve(order.size());
  for (const Mapping* row : order)
    rows.push_back(*row);
  return rows;
}

void inherit(ParsedRow& row, std::span<const Mapping> replaced) {
  Mapping& mapping = row.mapping;
  mapping.library = "user";
  if (replaced.empty())
    return;
  const Mapping& old = replaced.front();
  mapping.library = old.library;
  if (row.hasKind && mapping.kind != old.kind)
    return;
  mapping.kind = old.kind;
  if (mapping.header.empty())
    mapping.header = old.header;
  if (mapping.signature.empty())
    mapping.signature = old.signature;
}

void applyUserFile(std::vector<Mapping>& rows, std::string_view text, const fs::path& path) {
  std::vector<ParsedRow> parsed = parseRows(text, path.string());
  std::ranges::sort(parsed, {}, [](const ParsedRow& row) {
    return std::tie(row.mapping.cuda, row.mapping.arguments, row.line);
  });
  std::vector<Mapping> added;
  for (ParsedRow& row : parsed) {
    for (const Mapping& earlier : rowsNamed(added, row.mapping.cuda))
      if (overlap(earlier, row.mapping))
        throw Error("{}:{}: '{}' already has a row, on line {}", path.string(), row.line,
                    earlier.cuda, parsed[&earlier - added.data()].line);
    inherit(row, rowsNamed(rows, row.mapping.cuda));
    added.push_back(row.mapping);
  }
  std::erase_if(rows, [&](const Mapping& row) { return !rowsNamed(added, row.cuda).empty(); });
  rows = merged(rows, added);
}

/// Why none of a name's rows holds for every call in this release.
std::string explainGap(std::span<const Mapping> rows, Version rocm) {
  for (const Mapping& row : rows)
    if (row.since > rocm && !row.hip.empty())
      return fmt::format("ROCm {0} has {1}; port with --rocm {0} to use it", row.since.text(),
                         row.hip);
  for (const Mapping& row : llvm::reverse(rows))
    if (row.until && *row.until <= rocm && !row.hip.empty())
      return fmt::format("ROCm {} removed {}", row.until->text(), row.hip);
  return "no row of the table holds for this use";
}

} // namespace

struct MappingTable::Index {
  Version rocm;
  std::deque<std::string> texts; ///< A deque, as the rows' views must outlive its growth.
  std::vector<Mapping> rows;

  /// Takes what holds of one name's rows, and sees to it that a general row comes first.
  void select(std::span<const Mapping> named) {
    const auto isGeneral = [&](const Mapping& row) {
      return !row.arguments && holdsFor(row, rocm);
    };
    if (std::ranges::none_of(named, isGeneral)) {
      const Mapping& model = named.front();
      rows.push_back({.cuda = model.cuda,
                      .kind = model.kind,
                      .status = MappingStatus::unsupported,
                      .since = rocm,
                      .header = model.header,
                      .signature = model.signature,
                      .note = texts.emplace_back(explainGap(named, rocm)),
                      .library = model.library});
    }
    for (const Mapping& row : named)
      if (holdsFor(row, rocm))
        rows.push_back(row);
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
  std::vector<Mapping> all = builtInRows();
  for (const fs::path& path : userFiles)
    applyUserFile(all, index_->texts.emplace_back(readFile(path)), path);
  index_->rows.reserve(all.size());
  for (auto first = all.begin(); first != all.end();) {
    const auto last = std::find_if(first + 1, all.end(),
                                   [&](const Mapping& row) { return row.cuda != first->cuda; });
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
  return rowsNamed(index_->rows, cuda);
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
