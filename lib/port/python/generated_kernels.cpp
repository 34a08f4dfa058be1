#include "port/python/generated_kernels.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>

namespace hipwright::python {
namespace {

using llvm::StringRef;
using strings::Compiler;

struct Shape {
  std::string_view names;
  Compiler compiler;
  /// The function's parameters, in order. Any other goes by its keyword.
  std::string_view parameters;
  /// `@name@` stands for an argument, and `@*name@` for CuPy's list of typed names as declarations.
  std::string_view kernel;
};

constexpr Shape shapes[] = {
    {"cupy.ElementwiseKernel", Compiler::nvrtc,
     "in_params out_params operation name reduce_dims preamble",
     "@preamble@\n__global__ void kernel(hipwright_array<char> _ind @*in_params@ @*out_params@) {\n"
     "@loop_prep@;\nfor (long i = 0; i < _ind.size(); ++i) {\n@operation@;\n}\n@after_loop@;\n}\n"},
    {"cupy.ReductionKernel", Compiler::nvrtc,
     "in_params out_params map_expr reduce_expr post_map_expr identity name reduce_type "
     "reduce_dims "
     "preamble options",
     "@preamble@\n__global__ void kernel(hipwright_array<char> _in_ind, hipwright_array<char> "
     "_out_ind, "
     "long _i, long _j, long _J @*in_params@ @*out_params@) {\nauto a = (\n@map_expr@\n), b = a;\n"
     "(void)(\n@reduce_expr@\n);\n@post_map_expr@;\n}\n"},
    {"pycuda.ElementwiseKernel", Compiler::pycuda, "arguments operation name keep options",
     "@preamble@\n__global__ void kernel(@arguments@, size_t n) {\n@loop_prep@;\n"
     "for (size_t i = 0; i < n; ++i) {\n@operation@;\n}\n@after_loop@;\n}\n"},
    {"pycuda.ReductionKernel", Compiler::pycuda,
     "dtype_out neutral reduce_expr map_expr arguments name keep options preamble",
     "@preamble@\n__global__ void kernel(@arguments@, size_t i, hipwright_any a, hipwright_any b) "
     "{\n"
     "(void)(\n@neutral@\n);\n(void)(\n@map_expr@\n);\n(void)(\n@reduce_expr@\n);\n}\n"},
    {"pycuda.InclusiveScanKernel pycuda.ExclusiveScanKernel", Compiler::pycuda,
     "dtype scan_expr neutral name_prefix options preamble",
     "@preamble@\n__global__ void kernel(hipwright_any a, hipwright_any b) "
     "{\n(void)(\n@scan_expr@\n);\n}\n"}};

constexpr std::string_view cupyDeclarations = R"(#include <cuda_fp16.h>
// As cupy/complex.cuh has it.
typedef __half float16;
template <class T> struct hipwright_array {
  template <class Index> T& operator[](const Index&) const;
  long size() const;
  const long *shape() const, *get() const;
};
)";

std::string typeInC(StringRef type) {
  return llvm::StringSwitch<std::string>(type)
      .Cases({"bool", "bool_"}, "bool")
      .Case("int8", "signed char")
      .Case("uint8", "unsigned char")
      .Case("int16", "short")
      .Case("uint16", "unsigned short")
      .Case("int32", "int")
      .Case("uint32", "unsigned")
      .Case("int64", "long long")
      .Case("uint64", "unsigned long long")
      .Case("float32", "float")
      .Case("float64", "double")
      .Case("complex64", "complex<float>")
      .Case("complex128", "complex<double>")
      .Default(type.contains('\0') ? std::string(strings::anyType) : type.str());
}

class KernelWriter {
public:
  KernelWriter(const Shape& shape, const Node& call, StringValues& values)
      : shape_(shape), call_(call), values_(values) {}

  GeneratedKernel write() {
    GeneratedKernel made = {Texts(1), shape_.compiler, slot(), positionOf("options")};
    for (const auto& [index, part] :
         llvm::enumerate(llvm::to_vector(llvm::split(shape_.kernel, '@'))))
      made.texts =
          StringValues::joined(made.texts, index % 2 == 0          ? Texts{strings::madeUp(part)}
                                           : part.starts_with("*") ? declared(part.substr(1))
                                                                   : fragment(part));
    if (shape_.compiler == Compiler::nvrtc)
      made.texts = StringValues::joined(
          {strings::madeUp(std::string(cupyDeclarations) + typedefs_)}, made.texts);
    made.isPartlyUnread = isPartlyUnread_;
    return made;
  }

private:
  size_t positionOf(StringRef name) const {
    for (const auto& [index, parameter] :
         llvm::enumerate(llvm::to_vector(llvm::split(shape_.parameters, ' '))))
      if (parameter == name)
        return index;
    return onlyByKeyword;
  }

  const Node& argument(StringRef name) const { return argumentOf(call_, positionOf(name), name); }

  Texts fragment(StringRef name) {
    const Node& given = argument(name);
    const char* const absent = name == "arguments"                           ? "hipwright_any* in"
                               : name.ends_with("expr") || name == "neutral" ? "0"
                                                                             : "";
    if (!given || given.is("none"))
      return {strings::madeUp(absent)};
    Texts texts = values_.of(given);
    for (strings::Text& text : texts)
      if (isUnknown(text) && !text.empty()) {
        isPartlyUnread_ = true;
        text = strings::madeUp(absent);
      }
    return texts;
  }

  /// "raw T x, int32 n"
  Texts declared(StringRef name) {
    const std::string list = spelled(fragment(name).front());
    std::string parameters;
    for (const StringRef parameter : llvm::split(list, ',')) {
      llvm::SmallVector<StringRef> words;
      llvm::SplitString(parameter, words);
      if (words.size() < 2)
        continue;
      const std::string type = typeInC(words[words.size() - 2]);
      if (type.size() == 1)
        typedefs_ += fmt::format("typedef {} {};\n", strings::anyType, type);
      parameters += fmt::format(words[0] == "raw" ? fmt::runtime(", hipwright_array<{}> {}")
                                                  : fmt::runtime(", {}& {}"),
                                type, words.back().str());
    }
    return {strings::madeUp(parameters)};
  }

  /// Only the preamble stands outside the library's function.
  std::optional<strings::SupportSlot> slot() {
    const Node& preamble = argument("preamble");
    if (preamble && llvm::none_of(values_.of(preamble), isUnknown))
      return std::nullopt;
    if (preamble)
      return strings::SupportSlot{preamble.bytes.begin, "", " + "};
    const std::vector<const Node*> given = call_["arguments"].operands();
    return strings::SupportSlot{given.empty() ? call_.bytes.end - 1 : given.back()->bytes.end,
                                ", preamble=", ""};
  }

  const Shape& shape_;
  const Node& call_;
  StringValues& values_;
  std::string typedefs_;
  bool isPartlyUnread_ = false;
};

} // namespace

std::optional<GeneratedKernel> generatedKernel(std::string_view name, const Node& call,
                                               StringValues& values) {
  for (const Shape& shape : shapes)
    if (builds::isOneOf(name, shape.names))
      return KernelWriter(shape, call, values).write();
  return std::nullopt;
}

} // namespace hipwright::python
