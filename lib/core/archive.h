// Packs plain structs into bytes, to pass them between processes of one program. A struct takes
// part by naming its members: `auto members() { return std::tie(a, b); }`.
#pragma once

#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>

namespace hipwright {
namespace archive {

struct Writer {
  std::string bytes;

  void raw(void* data, size_t size) { bytes.append(static_cast<const char*>(data), size); }
  bool canHold(size_t /*count*/) { return true; }
};

struct Reader {
  std::string_view rest;
  bool intact = true;

  void raw(void* data, size_t size) {
    if (!canHold(size))
      return;
    std::memcpy(data, rest.data(), size);
    rest.remove_prefix(size);
  }
  bool canHold(size_t count) { return intact = intact && count <= rest.size(); }
};

template <typename Stream, typename Value>
void transfer(Stream& stream, Value& value) {
  if constexpr (std::is_scalar_v<Value>) {
    stream.raw(&value, sizeof value);
  } else if constexpr (requires { value.members(); }) {
    std::apply([&](auto&... member) { (transfer(stream, member), ...); }, value.members());
  } else if constexpr (requires { value.has_value(); }) {
    bool present = value.has_value();
    transfer(stream, present);
    if (present)
      transfer(stream, value ? *value : value.emplace());
  } else {
    size_t size = value.size();
    transfer(stream, size);
    if (!stream.canHold(size))
      return;
    value.resize(size);
    for (auto& element : value)
      transfer(stream, element);
  }
}

} // namespace archive

template <typename Value>
std::string pack(Value value) {
  archive::Writer writer;
  archive::transfer(writer, value);
  return std::move(writer.bytes);
}

/// Nothing if the bytes are cut short or run on.
template <typename Value>
std::optional<Value> unpack(std::string_view bytes) {
  archive::Reader reader{bytes};
  Value value;
  archive::transfer(reader, value);
  return reader.intact && reader.rest.empty() ? std::optional(std::move(value)) : std::nullopt;
}

} // namespace hipwright
