#include "port/buildfiles/build_file.h"

#include "core/text/excerpt.h"
#include "toolkit/nvcc/table_rows.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace hipwright::builds {

std::string BuildFile::fitted(std::string_view text) const {
  std::string result;
  char before = 0;
  for (const char letter : text) {
    if (std::exchange(before, letter) != '\r' && letter == '\n')
      result += source.newline();
    else
      result += letter;
  }
  const std::vector<size_t> endings = renames ? cudaEndings(result) : std::vector<size_t>();
  for (const size_t at : llvm::reverse(endings))
    result.replace(at, 3, ".hip");
  return result;
}

void BuildFile::add(const Edit& edit) {
  if (edits_.add({edit}))
    added_ += edit.text;
}

void BuildFile::replace(unsigned begin, unsigned end, std::string_view text) {
  if (source.slice(begin, end) != text)
    add(replacement(begin, end, fitted(text)));
}

bool BuildFile::make(Edit edit) {
  edit.text = fitted(edit.text);
  return edits_.add({edit});
}

void BuildFile::insert(unsigned offset, std::string_view text) {
  add({offset, 0, ++insertions_, fitted(text)});
}

void BuildFile::insertLines(unsigned offset, std::string_view lines) {
  add(lineInsertion(offset, fitted(lines), ++insertions_));
}

void BuildFile::report(std::string rule, Severity severity, unsigned offset, std::string message,
                       std::string_view advice) {
  if (severity == Severity::note && !notes_.insert(message).second)
    return;
  findings_.push_back(
      findingAt(source, offset,
                {std::move(rule), severity, "", 0, 0, std::move(message), std::string(advice)}));
}

Finding findingAt(const SourceText& source, unsigned offset, Finding finding) {
  return placedAt(std::move(finding), source, offset);
}

std::vector<size_t> cudaEndings(std::string_view text) {
  std::vector<size_t> offsets;
  for (size_t at = text.find(".cu"); at != std::string_view::npos; at = text.find(".cu", at + 1))
    if (at + 3 == text.size() || (!llvm::isAlnum(text[at + 3]) && text[at + 3] != '_'))
      offsets.push_back(at);
  return offsets;
}

bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

bool isOneOf(std::string_view text, std::string_view patterns) {
  return nvcc::matchesAny(nvcc::split(patterns, ' '), text);
}

bool mayConcernCuda(std::string_view text) {
  static const nvcc::Texts signs = nvcc::split(
      "cuda,nvcc,nvidia,.cu,-lcu,-lnv,nccl,cublas,cudnn,thrust,nvc++,-gencode,=sm_,-x cu,"
      "-x=cu,use_fast_math,ptxas,-lineinfo,-rdc=,--expt-",
      ',');
  const std::string lower = llvm::StringRef(text).lower();
  return llvm::any_of(signs, [&](std::string_view sign) { return contains(lower, sign); });
}

} // namespace hipwright::builds
