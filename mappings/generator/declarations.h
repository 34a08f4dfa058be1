// The half of the survey that reads Clang's AST.
#pragma once

#include "generator/survey.h"

#include <clang/Basic/SourceLocation.h>
#include <llvm/ADT/STLFunctionalExtras.h>

namespace clang {
class ASTContext;
} // namespace clang

namespace hipwright::generator {

/// Gives the kit's name for the file that holds a location, or nothing if it is not the kit's.
using FileNamer = llvm::function_ref<std::string(clang::SourceLocation)>;

void recordDeclarations(clang::ASTContext& context, const SurveyRequest& request, FileNamer fileOf,
                        Api& api);

} // namespace hipwright::generator
