// What each vendor's compiler is told, given a program's flags in nvcc's spelling.
#pragma once

#include "verify/source_tree.h"
#include "verify/target.h"

namespace hipwright::verify {

/// Architecture flags are dropped, since the target decides.
Command compilerFlags(const SourceTree& tree, Vendor vendor);

/// The -l flags of the vendor's libraries whose headers the program includes.
Command libraryFlags(const SourceTree& tree, Vendor vendor);

} // namespace hipwright::verify
