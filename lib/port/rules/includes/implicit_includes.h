// nvcc includes cuda_runtime.h ahead of every file that it compiles. HIP includes nothing unasked.
#pragma once

#include "port/rules/rules.h"

namespace hipwright {

/// hipRAND's headers name this type, and declare it only for C++.
inline constexpr std::string_view halfForC =
    "#if !defined(__cplusplus) && !defined(HIPWRIGHT_HALF_FOR_C)\n"
    "#define HIPWRIGHT_HALF_FOR_C\n"
    "typedef struct { unsigned short bits; } __half;\n"
    "#endif\n";

inline constexpr std::string_view hipRuntimeHeader = "hip/hip_runtime.h";
inline constexpr std::string_view unlessHiprtc = "#ifndef __HIPCC_RTC__\n";

/// By file, HIP's headers that it gains at its very top, directly or through support headers.
using AddedHeaders = std::map<FileId, std::set<std::string>>;

struct ImplicitIncludes {
  std::set<FileId> runtimeGainers;
  AddedHeaders headers;
};

/// For each file that gains the runtime's header or a support header, adds the includes.
ImplicitIncludes addImplicitIncludes(const TreeView& tree, const SupportNeeds& support,
                                     Proposals& proposals);

void addStandardIncludes(const TreeView& tree, const AddedHeaders& added, Proposals& proposals);

/// What the name of one of HIP's declarations gains when the program has that name too.
inline constexpr std::string_view shieldPrefix = "hipwright_hides_";
bool isShieldsDefinition(const LexedFile& file, const Directive& definition);
void shieldIncludes(const TreeView& tree, const AddedHeaders& added, Proposals& proposals);

/// `lines`, each ended with '\n', in the file's own line endings.
std::string inLineEndingsOf(const LexedFile& file, std::string_view lines);

/// Inserts whole lines below the opening comments, but not between a declaration and the comment
/// that describes it. The runtime's header has the order 0.
Edit insertionAtTop(const LexedFile& file, std::string_view lines, int order);

/// Inserts whole lines ahead of a directive.
Edit insertionBefore(const LexedFile& file, const Directive& directive, std::string_view lines,
                     int order);

/// The start of the directive's line, unless a comment ends on that line.
unsigned lineStartOf(const LexedFile& file, const Directive& directive);

/// Inserts whole lines after a directive.
Edit insertionAfter(const LexedFile& file, const Directive& directive, std::string_view lines,
                    int order);

} // namespace hipwright
