#include "port/support/nvidia/tree_headers.h"

#include "port/compat/compat_edits.h"
#include "port/support/nvidia/generated_headers.h"
#include "port/support/support_headers.h"

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>

namespace hipwright::hip_on_nvidia {
namespace {

using llvm::StringRef;

void addVocabulary(std::string_view text, Vocabulary& vocabulary) {
  vocabulary.addNamesOf(text);
  // In a string, an include need not start a line.
  for (StringRef rest = text; !(rest = rest.split("include").second).empty();)
    if (StringRef name = rest.ltrim(" \t(\\"); name.consume_front("<") || name.consume_front("\""))
      vocabulary.headers.insert(
          name.take_until([](char letter) { return StringRef(">\"\\\n").contains(letter); }).str());
}

/// The compat style needs no flag on either side, so each include of HIP's chooses its vendor.
std::string forEitherVendor(StringRef support,
                            const std::map<std::string, std::string>& generated) {
  std::string text;
  bool hasCompat = false;
  for (const StringRef line : llvm::split(support.drop_back(), '\n')) {
    if (line.starts_with("#") && !std::exchange(hasCompat, true))
      text += fmt::format("#include \"{}\"\n", compat::headerName);
    const std::string name =
        line.starts_with("#include <") ? line.split('<').second.split('>').first.str() : "";
    text +=
        generated.contains(name)
            ? fmt::format("#ifdef __HIP_PLATFORM_NVIDIA__\n#include \"{}/{}\"\n#else\n{}\n#endif\n",
                          nvidiaFolderName, name, line.str())
            : line.str() + '\n';
  }
  return text;
}

/// A support header may come before any of HIP's, in a file that a host compiler builds.
std::string withPlatformKnown(std::string support) {
  const size_t code = support.find("\n#");
  if (!StringRef(support).contains("__HIP_PLATFORM_"))
    return support;
  return support.insert(code + 1,
                        fmt::format(R"(#if !defined(__HIP_PLATFORM_NVIDIA__) && __has_include(<{}>)
#undef __HIP_PLATFORM_AMD__
#define __HIP_PLATFORM_NVIDIA__ 1
#endif
)",
                                    namesHeader));
}

bool lacksMacroOf(StringRef text, StringRef other) {
  return llvm::any_of(llvm::split(other, '\n'), [&](StringRef line) {
    return line.consume_front("#define ") &&
           !text.contains(
               ("#define " + line.take_until([](char c) { return c == ' ' || c == '('; })).str());
  });
}

/// The names that lead to a file of the project wherever they are included.
std::set<std::string> ownHeadersOf(const Project& project) {
  std::set<std::string> own, toolkits;
  for (const SourceFile& file : project.sources)
    for (const auto& [include, target] :
         llvm::zip(file.lexed.includes(), project.includes[file.id]))
      if (target.toolkitHeader || !target.files.empty())
        (target.toolkitHeader ? toolkits : own).emplace(include.name);
  std::erase_if(own, [&](const std::string& name) { return toolkits.contains(name); });
  return own;
}

std::set<std::string> driverFilesOf(const Project& project, const Plan& plan) {
  std::set<std::string> drivers, runtimes;
  for (const SourceFile& file : project.sources)
    for (const auto& [offset, row] : plan.files[file.id].names)
      if (row->kind == NameKind::function &&
          (row->library == "driver" || row->library == "runtime"))
        (row->library == "driver" ? drivers : runtimes).insert(file.path.filename());
  std::erase_if(drivers, [&](const std::string& name) { return runtimes.contains(name); });
  return drivers;
}

} // namespace

void addHeadersToTree(const InputTree& tree, const Project& project, const MappingTable& table,
                      const Plan& plan, BuildPlan& build) {
  const fs::path support = supportFolderName, folder = support / nvidiaFolderName;
  Vocabulary port, original{.ownHeaders = ownHeadersOf(project)};
  // The compat style keeps the names that tell the two apart.
  if (!plan.compat)
    original.driverFiles = driverFilesOf(project, plan);
  bool pastesNames = false;
  const auto addBoth = [&](std::string_view text, const std::vector<Edit>& edits) {
    const std::string ported = applyEdits(text, edits);
    addVocabulary(text, original);
    addVocabulary(ported, port);
    pastesNames |= StringRef(ported).contains("hip##") || StringRef(ported).contains("hip ##");
  };
  for (const SourceFile& file : project.sources)
    if (file.ported)
      addBoth(file.lexed.source().text(), plan.files[file.id].edits);
  for (const auto& [relative, file] : build.files)
    if (relative.extension() == ".py")
      addBoth(file.source.text(), file.edits);
  for (const auto& [file, edits] : build.sourceEdits)
    for (const Edit& edit : edits)
      addVocabulary(edit.text, port);
  for (const std::string& header : plan.supportHeaders)
    addVocabulary(supportText(header), port);
  // An earlier port's choices stand, though the CUDA names that decided them are gone.
  const fs::path names = folder / namesHeader;
  const std::string earlier =
      plan.compat && fs::is_regular_file(tree.root / names) ? readFile(tree.root / names) : "";
  for (const StringRef line : llvm::split(earlier, '\n'))
    if (line.starts_with("#define ") && !line.contains("HIPWRIGHT_")) {
      original.addNamesOf(line);
      port.addNamesOf(line.drop_front(strlen("#define ")).take_until([](char c) {
        return c == ' ' || c == '(';
      }));
    }
  // What a dispatcher chooses from.
  for (const StringRef line : llvm::split(earlier, '\n'))
    if (line.contains(" auto call_"))
      original.addNamesOf(line);

  const Purpose purpose =
      !plan.compat ? Purpose::tree : (pastesNames ? Purpose::compatWithPastes : Purpose::compat);
  std::map<std::string, std::string> headers = generateHeaders(table, port, original, purpose);
  for (const std::string& header : plan.supportHeaders) {
    std::string& text =
        build.newFiles.try_emplace(support / header, supportText(header)).first->second;
    text = plan.compat ? forEitherVendor(text, headers) : withPlatformKnown(text);
  }
  if (!earlier.empty() && lacksMacroOf(earlier, headers.at(std::string(namesHeader))))
    build.renew(tree, names, headers.at(std::string(namesHeader)));
  for (auto& [name, text] : headers)
    build.newFiles[folder / name] = std::move(text);
}

} // namespace hipwright::hip_on_nvidia
