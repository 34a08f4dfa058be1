// Text that a program assembles from its string literals, in which each byte remembers where it was
// spelled. An edit of the text can thus be made in the literal.
#pragma once

#include "port/buildfiles/build_file.h"
#include "source/tokens/lexed_file.h"

#include <deque>

namespace hipwright::strings {

struct Literal {
  /// `verbatim` text has no quotes, as in a notebook's cell. An `expression` is no literal at all.
  enum class Kind { python, cxx, verbatim, expression };

  builds::BuildFile* file = nullptr;
  Kind kind = Kind::expression;
  ByteRange content;
  std::string opening; ///< With its prefix.
  std::string closing;
  bool isRaw = false;
  bool isInterpolated = false; ///< An f-string.
  bool mayBreakLines = true;   ///< False in a #define.
};

/// The ways in which a program fills in a template.
enum class Form { percent, braces, dollar, jinja };

struct Origin {
  Literal literal;
  std::vector<Form> forms; ///< Those that are applied to it, in order.
  unsigned depth = 0;      ///< How many templates it is put into.
};

struct Letter {
  enum class Role {
    written,
    hole,    ///< A placeholder or an expression whose value is not known.
    standIn, ///< Of a hole or of a number. All the letters of one have its whole place.
    madeUp,  ///< By the library, or for the parse. It has no origin.
  };

  char value = 0;
  Role role = Role::madeUp;
  ByteRange place;
  const Origin* origin = nullptr;
};

using Text = std::vector<Letter>;

/// Owns what letters point to.
class Origins {
public:
  const Origin* add(Origin origin) { return &origins_.emplace_back(std::move(origin)); }

private:
  std::deque<Origin> origins_;
};

/// A hole is a zero.
std::string spelled(const Text& text);
Text madeUp(std::string_view text);
Text holeFor(builds::BuildFile& file, ByteRange expression, Origins& origins);

/// The value of a part of the literal's content.
Text decode(const Origin& origin, ByteRange part);

/// What to write in the literal, so that `text` comes out of it and of its forms.
std::string encode(std::string_view text, const Origin& origin);

} // namespace hipwright::strings
