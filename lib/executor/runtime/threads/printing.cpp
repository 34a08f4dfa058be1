#include "executor/runtime/threads/printing.h"

#include "executor/runtime/checks/touches.h"
#include "executor/runtime/device.h"
#include "executor/runtime/streams.h"
#include "executor/runtime/text.h"
#include "executor/runtime/threads/worker.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <tuple>

namespace hipwright::runtime {
namespace {

constexpr size_t maxHeldBytes = size_t{16} << 20;

struct Printed {
  /// Submission, block, turn, thread, sequence.
  std::tuple<uint64_t, uint64_t, Turn, uint64_t, size_t> order;
  std::string text;
};

struct HeldOutput {
  std::mutex mutex;
  std::vector<Printed> pieces;
  size_t bytes = 0;
};

class Arguments {
public:
  Arguments(const void* bytes, uint64_t size, bool wholeWords)
      : bytes_(static_cast<const char*>(bytes)), size_(size), wholeWords_(wholeWords) {}

  /// A missing argument is 0.
  template <typename T>
  T next() {
    const uint64_t slot = wholeWords_ ? sizeof(uint64_t) : sizeof(T);
    offset_ = roundUp(offset_, slot) + slot;
    ++count_;
    T value{};
    if (offset_ <= size_)
      std::memcpy(static_cast<void*>(&value), bytes_ + offset_ - slot, sizeof value);
    return value;
  }

  int32_t count() const { return count_; }

private:
  const char* bytes_;
  uint64_t size_;
  bool wholeWords_;
  uint64_t offset_ = 0;
  int32_t count_ = 0;
};

bool isOneOf(char character, std::string_view set) {
  return set.find(character) != std::string_view::npos;
}

/// Formats the conversion whose text follows a % at `at`, and moves `at` past it.
std::string formatConversion(const char*& at, Arguments& arguments) {
  // What NVIDIA's driver does not know ends the conversion, which is then printed as it stands.
  std::string spec = "%";
  for (; isOneOf(*at, "-+ #0123456789.*") && (isAmd() || *at != '*' || spec.back() != '.'); ++at)
    spec += *at == '*' ? std::to_string(arguments.next<int>()) : std::string(1, *at);
  std::string length;
  for (; isOneOf(*at, isAmd() ? "hlLjzt" : "hl"); ++at)
    length += *at;
  if (*at == '\0')
    return spec + length;
  const char conversion = *at++;
  if (isOneOf(conversion, "diouxX") && !length.empty() && length[0] != 'h')
    return formatted((spec + "ll" + conversion).c_str(), arguments.next<long long>());
  if (isOneOf(conversion, "diouxX"))
    return formatted((spec + length + conversion).c_str(), arguments.next<int>());
  if (conversion == 'c')
    return formatted((spec + conversion).c_str(), arguments.next<int>());
  if (isOneOf(conversion, "aAeEfFgG"))
    return formatted((spec + conversion).c_str(), arguments.next<double>());
  if (isOneOf(conversion, "sp"))
    return formatted((spec + conversion).c_str(), arguments.next<const char*>());
  return conversion == '%' ? "%" : spec + length + conversion;
}

/// Returns the number of characters.
size_t print(const char* format, Arguments& arguments) {
  std::string text;
  for (const char* at = format; *at != '\0';) {
    if (const char character = *at++; character == '%')
      text += formatConversion(at, arguments);
    else
      text += character;
  }
  const uint32_t* registers = hipwright_state.lane->registers;
  const uint64_t thread = registers[static_cast<uint32_t>(Register::warp)] * maxWarpSize +
                          registers[static_cast<uint32_t>(Register::lane)];
  const size_t size = text.size();
  noteSideEffect();

  HeldOutput& held = immortal<HeldOutput>();
  std::unique_lock lock(held.mutex);
  held.pieces.push_back({{submissionOfRunningWork(), Worker::current()->blockIndex(),
                          hipwright_state.turn, thread, held.pieces.size()},
                         std::move(text)});
  held.bytes += size + sizeof(Printed);
  const bool full = held.bytes > maxHeldBytes;
  lock.unlock();
  if (full)
    flushDeviceOutput();
  return size;
}

void flushOutput(bool onlyAwaited) {
  HeldOutput& held = immortal<HeldOutput>();
  const std::lock_guard lock(held.mutex);
  std::ranges::sort(held.pieces, {}, &Printed::order);
  std::erase_if(held.pieces, [&](const Printed& piece) {
    if (onlyAwaited && !hostHasAwaited(std::get<0>(piece.order)))
      return false;
    std::fwrite(piece.text.data(), 1, piece.text.size(), stdout);
    held.bytes -= piece.text.size() + sizeof(Printed);
    return true;
  });
}

} // namespace

void flushDeviceOutput() {
  flushOutput(false);
}

void flushAwaitedOutput() {
  flushOutput(true);
}

extern "C" {

int32_t hipwright_printf(const char* format, const void* arguments) {
  if (!format)
    return -1;
  Arguments packed(arguments, arguments ? ~uint64_t{0} : 0, false);
  print(format, packed);
  return packed.count();
}

int32_t hipwright_print_words(const uint64_t* words, uint32_t count) {
  if (words[0] == 0)
    return -1;
  Arguments rest(words + 1, (count - 1) * sizeof(uint64_t), true);
  return static_cast<int32_t>(print(reinterpret_cast<const char*>(words[0]), rest));
}
}

} // namespace hipwright::runtime
