// The headers in headers/ ship inside a ported tree and give it what HIP lacks. The comment that
// opens each one is also its index: the CUDA names after "Supplies:" keep their spelling, and those
// after "Replaces:" become hipwright::name, because HIP has that name with another meaning.
// `cuda=hip` supplies a name under its HIP spelling. A name after "Adapts:" is supplied too, but
// keeps the warning of its row, since the header cannot mend all that differs. A header that needs
// an optional library says "In place of: cuda.h=amd.h", and is included only where CUDA's was.
// "Members:" lists, after each `name::`, what it supplies of a namespace whose members have no
// rows. "Without a handle:" lists the routines of cublas.h, whose rows are cublas_v2.h's.
#pragma once

#include "core/embedded_file.h"
#include "toolkit/mappings/mapping.h"

#include <map>
#include <set>

namespace hipwright {

/// The folder of a ported tree that holds them.
inline constexpr std::string_view supportFolderName = "hipwright-support";

/// Within that, the folder of HIP's headers for NVIDIA.
inline constexpr std::string_view nvidiaFolderName = "nvidia";

/// By their names alone: in a port they lie side by side, and include each other so.
std::span<const EmbeddedFile> supportHeaders();

struct Supplied {
  std::string_view header;
  std::string spelling; ///< Of the name's last part, in the port.
  bool stillDiffers = false;
  bool isInPlace = false; ///< For a header, whose `spelling` is then the one that it needs.
};

const std::map<std::string_view, Supplied>& suppliedNames();

/// The header of each qualified name.
const std::map<std::string, std::string_view>& suppliedMembers();

/// Whether cublas.h declares the name too, in a form that a support header supplies.
bool hasLegacyForm(std::string_view name);

/// Null if no support header stands in for the row's name, or HIP's own will do.
const Supplied* findSupplied(const Mapping& row);

std::string_view supportText(std::string_view header);

void addWithDependencies(const std::string& header, std::set<std::string>& headers);

/// The text of `headers` and of those that they include, in an order that compiles.
std::string pastedSupport(const std::set<std::string>& headers);

/// Whether a file that GCC or a plain Clang compiles has a use for the header.
bool servesHostCompilers(std::string_view header);

} // namespace hipwright
