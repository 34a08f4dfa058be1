// A Jupyter notebook as one text of all its code cells, whose edits are carried back into the JSON.
#pragma once

#include "port/buildfiles/build_file.h"
#include "source/tokens/lexed_file.h"

namespace hipwright::python {

class Notebook {
public:
  /// Nothing if the text is not JSON.
  static std::optional<Notebook> read(const SourceText& json);

  /// Each cell ends in a line break.
  const std::string& code() const { return code_; }
  const std::vector<ByteRange>& cells() const { return cells_; }

  /// `code` has the edits and findings for code().
  void carryBack(const builds::BuildFile& code, builds::BuildFile& notebook) const;

private:
  struct Place {
    ByteRange bytes;
    /// What stands between two lines of the cell, if its source is a list of lines.
    std::string_view betweenLines;
  };

  void addString(std::string_view json, ByteRange content, std::string_view betweenLines);

  std::string code_;
  std::vector<Place> places_; ///< Parallel to the code.
  std::vector<ByteRange> cells_;
};

} // namespace hipwright::python
