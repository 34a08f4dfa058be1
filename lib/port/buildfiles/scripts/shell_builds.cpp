// Shell scripts, and Autotools' files, which become those.
#include "port/buildfiles/flag_translation.h"
#include "port/buildfiles/other_builds.h"
#include "port/buildfiles/scripts/scripts.h"
#include "port/buildfiles/vendors/both_vendors.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

namespace hipwright::builds {
namespace {

using llvm::StringRef;

std::vector<Word> codeLinesOf(const BuildFile& file) {
  std::vector<Word> lines;
  for (const StringRef line : nvcc::split(file.all().text, '\n'))
    if (!line.ltrim().starts_with('#') && !line.ltrim().starts_with("dnl"))
      lines.push_back(file.all().part(line));
  return lines;
}

bool buildsForCuda(const Word& line) {
  return !isOneOf(StringRef(line.text).ltrim(), "echo* printf*") &&
         llvm::any_of(commandWords(line), [](const Word& word) {
           return nvcc::isNvcc(StringRef(word.text).rtrim('}').rsplit(":-").second) ||
                  nvcc::isNvcc(word.text) ||
                  (word.text.starts_with("-l") && nvcc::findLibrary(word.text.substr(2)));
         });
}

/// On AMD the variable names the folder that stands in for the toolkit.
void redirectToolkit(const Word& line, std::string_view dollar, BuildFile& file) {
  const StringRef text = line.text;
  for (size_t at = 0; (at = text.find('/', at)) != StringRef::npos; ++at) {
    const StringRef before = text.take_front(at);
    const bool startsPath = before.empty() || StringRef(" \t=\"':[,(-").contains(before.back()) ||
                            before.ends_with("-I") || before.ends_with("-L");
    const size_t length =
        startsPath
            ? nvcc::toolkitRootLength(text.slice(at, text.find_first_of(" \t\r\"':;,)]}", at)))
            : 0;
    if (length == 0)
      continue;
    const char* quote = before.count('\'') % 2 == 1 && before.count('"') % 2 == 0 ? "'" : "";
    file.replace(line.part(at, length), fmt::format("{0}{1}{{HIPWRIGHT_TOOLKIT:-{2}}}{0}", quote,
                                                    dollar, text.substr(at, length).str()));
    at += length - 1;
  }
}

/// What the stand-in would refuse or change is said now.
void review(const Word& line, BuildFile& file) {
  const std::vector<Word> words = commandWords(line);
  if (hasNvccFlag(words))
    translateFlags(words,
                   {"", "To choose others, set HIP_ARCHITECTURES.",
                    [](const Word& word) { return std::string(word.text); }},
                   file);
  for (const Word& word : words) {
    if (const nvcc::Library* library =
            word.text.starts_with("-l") ? nvcc::findLibrary(word.text.substr(2)) : nullptr)
      reportLibrary(*library, word, file);
    else if (const nvcc::Program* program = nvcc::findProgram(word.text);
             program && !nvcc::isNvcc(word.text))
      reportProgram(*program, word, file);
  }
}

void portLines(BuildFile& file, std::string_view dollar) {
  for (const Word& line : codeLinesOf(file)) {
    redirectToolkit(line, dollar, file);
    review(line, file);
  }
}

unsigned afterOpeningComment(const SourceText& source) {
  unsigned line = source.start();
  while (source.slice(line, source.lineEnd(line)).starts_with('#'))
    line = source.nextLineStart(line);
  return line;
}

/// ROCm has none of CUDA's headers or functions, but what the port uses in their place.
std::string answersForProbes(StringRef text) {
  static const llvm::Regex probe(
      R"(AC_(CHECK_LIB|SEARCH_LIBS|CHECK_HEADERS?)\([[:space:][]*([^],)]+)[][:space:],[]*([[:alnum:]_]*))");
  std::string answers;
  for (llvm::SmallVector<StringRef> parts; probe.match(text, &parts);
       text = text.substr(parts[0].end() - text.begin())) {
    if (parts[1] == "CHECK_LIB" && nvcc::findLibrary(parts[2]))
      answers += fmt::format(" ac_cv_lib_{}_{}=yes", parts[2].str(), parts[3].str());
    else if (parts[1] == "SEARCH_LIBS" && nvcc::findLibrary(parts[3]))
      answers += fmt::format(" ac_cv_search_{}=-l{}", parts[2].str(), parts[3].str());
    for (const StringRef header :
         llvm::split(parts[1].starts_with("CHECK_HEADER") ? parts[2] : "", ' '))
      if (isOneOf(header, "cuda*.h cublas*.h cufft*.h curand*.h cusparse*.h cusolver*.h cudnn*.h "
                          "nccl.h nvrtc.h nvml.h"))
        answers += fmt::format(" ac_cv_header_{}_h=yes", header.drop_back(2).str());
  }
  return answers;
}

} // namespace

void portShellScript(BuildFile& file) {
  if (llvm::none_of(codeLinesOf(file), buildsForCuda))
    return;
  file.insertLines(
      afterOpeningComment(file.source),
      fmt::format("# Added by hipwright: nvcc builds for AMD where there is ROCm. Set HIP_PLATFORM "
                  "to choose.\n"
                  "eval \"$(sh \"$(dirname \"${{BASH_SOURCE:-$0}}\")/{}/environment.sh\")\"\n",
                  wayToSupport(file.relative)));
  portLines(file, "$");
}

void portAutoconf(BuildFile& file) {
  const StringRef text = file.source.text();
  size_t end = text.find("AC_INIT");
  if (!mayConcernCuda(text) || end == StringRef::npos)
    return;
  end += strlen("AC_INIT");
  for (long depth = 0; end < text.size() && (depth > 0 || text[end] == '('); ++end)
    depth += (text[end] == '(') - (text[end] == ')');
  std::string lines = fmt::format("dnl Added by hipwright: nvcc builds for AMD where there is "
                                  "ROCm. Set HIP_PLATFORM to choose.\n"
                                  "eval \"$(sh \"$srcdir/{}/environment.sh\")\"\n",
                                  wayToSupport(file.relative));
  if (const std::string answers = answersForProbes(text); !answers.empty())
    lines += fmt::format("if test -n \"$HIPWRIGHT_TOOLKIT\"; then{}; fi\n", answers);
  file.insertLines(file.source.nextLineStart(end), lines);
  portLines(file, "$");
}

void portAutomake(BuildFile& file) {
  // Its rules may all be another file's, and its sources still need HIP's headers.
  if (contains(file.source.text(), "generated by automake"))
    return;
  file.insertLines(
      afterOpeningComment(file.source),
      fmt::format("-include @srcdir@/{}/environment.mk\n", wayToSupport(file.relative)));
  portLines(file, "$$");
}

void leadMakefileToNvcc(BuildFile& file) {
  file.insertLines(makePreambleOffset(file.source),
                   fmt::format("# Added by hipwright: nvcc builds for AMD where there is ROCm. Set "
                               "HIP_PLATFORM to choose.\n"
                               "include $(dir $(lastword $(MAKEFILE_LIST))){}/environment.mk\n\n",
                               wayToSupport(file.relative)));
}

} // namespace hipwright::builds
