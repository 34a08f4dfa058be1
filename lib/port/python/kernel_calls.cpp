#include "port/python/kernel_calls.h"

#include "port/python/generated_kernels.h"
#include "port/python/kernel_options.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Regex.h>

namespace hipwright::python {
namespace {

using builds::isOneOf;
using llvm::StringRef;
using strings::Compiler;
using strings::Text;

/// A function that takes a kernel's whole source.
struct Consumer {
  std::string_view names;
  size_t position;
  std::string_view keyword;
  size_t options;
  Compiler compiler;
};

constexpr Consumer consumers[] = {
    {"cupy.RawKernel", 0, "code", 2, Compiler::nvrtc},
    {"cupy.RawModule", onlyByKeyword, "code", onlyByKeyword, Compiler::nvrtc},
    {"cupy.compile_with_cache cupy.compile_using_nvrtc", 0, "source", 1, Compiler::nvrtc},
    {"pycuda.SourceModule pycuda.DynamicSourceModule pycuda.compile", 0, "source", 2,
     Compiler::pycuda},
    {"torch.load_inline", 2, "cuda_sources", onlyByKeyword, Compiler::offline}};

/// Whether the kernel may convert a float or read memory as another type. The stand-in for PyCUDA
/// allows both by itself.
bool needsNvccsAssumptions(Compiler compiler, const Texts& texts) {
  static const llvm::Regex signs(
      R"(float|double|half|include|_cast|union|[*&] *\)|[0-9]\.|\.[0-9])");
  return compiler == Compiler::nvrtc && llvm::any_of(texts, [](const Text& text) {
           const std::string code = spelled(text);
           // What an earlier port added is no sign.
           return !builds::isOneOf(code, "*HIPWRIGHT_CARRIED* *__HIPCC_RTC__*") &&
                  (code.find('\0') != std::string::npos || signs.match(code));
         });
}

class KernelFinder {
public:
  KernelFinder(Script& script, strings::FoundKernels& found)
      : script_(script), file_(script.file()), found_(found), values_(script, found.origins),
        options_(script, values_) {}

  void findAll(std::optional<Compiler> usual) {
    const std::optional<Compiler> own = compilerOf(script_);
    for (const Node& node : script_.nodes())
      if (own && own != Compiler::offline && node.is("string"))
        namesFile_ |= found_.noteFileName(contentOf(node), found_.root / script_.relative());
    for (const Node& node : script_.nodes())
      if (node.is("call"))
        readCall(node);
    // A template is read where it is filled in, which shows how its text must be escaped.
    for (const Node& node : script_.nodes())
      if (StringValues::isFormatting(node))
        readStray(node, own ? own : usual);
    for (const Node& node : script_.nodes())
      if (node.is("string") && !isOnlyText(node) && isOneOf(node.text, "*__global__* *__device__*"))
        readStray(wholeSumAround(node), own ? own : usual);
    for (const MagicCell& cell : script_.magicCells())
      readCell(cell);
  }

private:
  /// "cupy.RawKernel", through whichever of the library's modules it was reached.
  std::string shortName(const Node& callee) const {
    const std::string full = script_.importedName(callee);
    const StringRef name = full;
    return name.split('.').first.str() + "." + name.rsplit('.').second.str();
  }

  void readCall(const Node& call) {
    const std::string name = shortName(call["function"]);
    if (const std::optional<GeneratedKernel> made = generatedKernel(name, call, values_)) {
      for (const Text& text : made->texts)
        add({&file_, call.bytes.begin, made->compiler, text, made->slot});
      if (made->isPartlyUnread)
        strings::reportUntraced(file_, call.bytes.begin, Severity::warning);
      options_.port(call, made->options, needsNvccsAssumptions(made->compiler, made->texts));
      return;
    }
    const auto* consumer =
        llvm::find_if(consumers, [&](const Consumer& one) { return isOneOf(name, one.names); });
    if (consumer == std::end(consumers))
      return;
    reportUnportedArguments(call);
    const Node& source = argumentOf(call, consumer->position, consumer->keyword);
    if (!source || source.is("none"))
      return;
    const Texts texts = sourceOf(source);
    if (consumer->compiler != Compiler::offline)
      options_.port(call, consumer->options, needsNvccsAssumptions(consumer->compiler, texts));
    if (llvm::any_of(texts, isUnknown))
      strings::reportUntraced(file_, call.bytes.begin,
                              namesFile_ ? Severity::note : Severity::warning);
    for (const Text& text : texts)
      if (!isUnknown(text))
        add({&file_, call.bytes.begin, consumer->compiler, text});
  }

  void reportUnportedArguments(const Node& call) {
    if (const Node& path = argumentOf(call, onlyByKeyword, "path"))
      file_.report("unported-kernel", Severity::warning, path.bytes.begin,
                   "this loads compiled code, which must be made for AMD's GPUs",
                   "Build it with hipcc --genco.");
    if (const Node& jitify = argumentOf(call, onlyByKeyword, "jitify"); jitify.is("true"))
      file_.report("unported-kernel", Severity::error, jitify.bytes.begin,
                   "CuPy has no Jitify for ROCm",
                   "Pass backend=\"nvcc\" instead, which runs hipcc there.");
  }

  /// load_inline() takes a list of them too.
  Texts sourceOf(const Node& source) {
    const auto elements = values_.elementsOf(source);
    if (!elements)
      return values_.of(source);
    Texts whole(1);
    for (const Node* element : *elements)
      whole = StringValues::joined(StringValues::joined(whole, values_.of(*element)),
                                   {strings::madeUp("\n")});
    return whole;
  }

  void add(strings::KernelString kernel) {
    for (const strings::Letter& letter : kernel.text)
      if (letter.role == strings::Letter::Role::written)
        taken_.insert(letter.origin->literal.content.begin);
    found_.kernels.push_back(std::move(kernel));
  }

  static const Node& wholeSumAround(const Node& string) {
    const Node* whole = &string;
    while (isOneOf(whole->up().kind, "concatenated_string parenthesized_expression") ||
           (whole->up().is("binary_operator") && whole->up()["operator"].is("+")))
      whole = whole->parent;
    return *whole;
  }

  /// The first letter of a function for the GPU in a literal that no kernel has taken.
  const strings::Letter* newKernelIn(const Text& text) const {
    const std::string letters = spelled(text);
    for (const char* keyword : {"__global__", "__device__"})
      for (size_t at = 0; strings::looksLikeKernel(letters) &&
                          (at = letters.find(keyword, at)) != std::string::npos;
           ++at)
        if (text[at].origin && !taken_.contains(text[at].origin->literal.content.begin))
          return &text[at];
    return nullptr;
  }

  void readStray(const Node& expression, std::optional<Compiler> compiler) {
    if (isOnlyText(expression))
      return;
    for (Text text : values_.of(expression)) {
      const strings::Letter* start = newKernelIn(text);
      if (!start)
        continue;
      const unsigned offset = start->place.begin;
      if (!compiler) {
        taken_.insert(start->origin->literal.content.begin);
        file_.report("unported-kernel", Severity::error, offset,
                     "nothing shows what compiles this CUDA kernel, so it is not ported",
                     "Move it to a .cu file, which is ported, and read that file here.");
        continue;
      }
      if (const auto form = start->origin->forms.empty() && !start->origin->literal.isInterpolated
                                ? strings::evidentForm(spelled(text))
                                : std::nullopt)
        text = fillIn(text, *form, found_.origins);
      add({&file_, offset, *compiler, std::move(text), std::nullopt, false});
    }
  }

  void readCell(const MagicCell& cell) {
    const StringRef line = StringRef(cell.line.text).rtrim();
    const bool isWritten = isOneOf(line, "%%writefile* %%file*");
    const strings::Origin& origin =
        *found_.origins.add({{&file_, strings::Literal::Kind::verbatim, cell.body, "", "", true}});
    Text text = decode(origin, cell.body);
    const bool isCuda = isOneOf(line.split(' ').first, "%%cu %%cuda*");
    if (isCuda)
      file_.report("unported-build", Severity::error, cell.line.begin,
                   "this cell is compiled by nvcc",
                   "Start it with %%writefile NAME.cu, and run !hipcc on that file.");
    if (isCuda ||
        (isWritten && languageOf(line.rsplit(' ').second.str()) &&
         (builds::mayConcernCuda(spelled(text)) || strings::looksLikeKernel(spelled(text)))))
      add({&file_, cell.line.begin, Compiler::offline, std::move(text)});
  }

  Script& script_;
  builds::BuildFile& file_;
  strings::FoundKernels& found_;
  StringValues values_;
  OptionPorter options_;
  std::set<unsigned> taken_; ///< Literals, by their offsets.
  bool namesFile_ = false;
};

} // namespace

std::optional<Compiler> compilerOf(const Script& script) {
  if (script.imports("pycuda"))
    return Compiler::pycuda;
  if (script.imports("cupy") || script.imports("cupyx"))
    return Compiler::nvrtc;
  return script.mentionsOf("load_inline").empty() ? std::nullopt : std::optional(Compiler::offline);
}

void findKernels(Script& script, std::optional<Compiler> usual, strings::FoundKernels& found) {
  KernelFinder(script, found).findAll(usual);
}

} // namespace hipwright::python
