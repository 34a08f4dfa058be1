#include "verify/python/python_use.h"

#include "core/system/shell.h"
#include "verify/programs/source_tree.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Regex.h>

namespace hipwright::verify {

PythonUse::PythonUse(const fs::path& folder) {
  static const llvm::Regex strings("^[[:space:]]*(from|import)[[:space:]][^#]*(cupy|pycuda)",
                                   llvm::Regex::Newline);
  static const llvm::Regex torch("CUDAExtension|load_inline|load[[:space:]]*\\(");
  for (const fs::path& file : listFiles(folder)) {
    if (file.extension() != ".py" || llvm::is_contained(file, "site-packages"))
      continue;
    const std::string whole = readFile(folder / file);
    const llvm::StringRef text = llvm::StringRef(whole).ltrim("\xef\xbb\xbf");
    compilesStrings |= (text.contains("cupy") || text.contains("pycuda")) && strings.match(text);
    buildsForTorch |= text.contains("cpp_extension") && torch.match(text);
    hasSetupScript |= file == "setup.py" && text.contains("ext_modules");
    hasTests |=
        file.filename().native().starts_with("test_") || file.native().ends_with("_test.py");
  }
  hasSetupScript &= buildsForTorch;
}

std::string interpreterOf(const Command& command) {
  const fs::path program = command.empty() ? "" : command.front();
  if (program.filename().native().starts_with("python"))
    return shellWord(program.native());
  if (program.filename() == "pytest" || program.extension() == ".py")
    return program.is_absolute() && program.extension() != ".py"
               ? shellWord((program.parent_path() / "python3").native())
               : "python3";
  return "";
}

} // namespace hipwright::verify
