#include "port/python/script.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace hipwright::python {

using builds::isOneOf;
using llvm::StringRef;

const Node& scopeOf(const Node& node) {
  const Node* scope = &node;
  while (scope->parent && (scope == &node || !isOneOf(scope->kind, "function_definition lambda")))
    scope = scope->parent;
  return *scope;
}

bool isOnlyText(const Node& string) {
  const Node& statement = string.statement();
  if (isOneOf(statement.kind, "raise_statement assert_statement print_statement"))
    return true;
  const Node& whole =
      statement.is("expression_statement") ? *statement.children.front() : Node::none();
  const StringRef callee = whole["function"].text;
  return whole.is("string") || whole.is("concatenated_string") ||
         isOneOf(callee, "print warn* log* *.write sys.exit");
}

Script::Script(fs::path relative, SourceText text) : stored_(std::move(relative), std::move(text)) {
  if (stored_.relative.extension() == ".ipynb") {
    notebook_ = Notebook::read(stored_.source);
    if (notebook_)
      readCells();
    else
      reportSyntax(0, "notebook is not JSON");
  } else {
    python_ = stored_.source.text();
    blank({0, stored_.source.start()});
    // Python takes a lone carriage return for the end of a line, and the grammar does not.
    if (stored_.source.newline() == "\r")
      std::ranges::replace(python_, '\r', '\n');
    std::fill_n(python_.begin(), stored_.source.start(), '\n');
  }
  syntax_ = std::make_unique<SyntaxTree>(python_);
  if (const std::optional<unsigned> error = syntax_->firstError()) {
    reportSyntax(*error, "file is not valid Python");
    syntax_ = std::make_unique<SyntaxTree>("");
  }
  for (const Node& node : nodes()) {
    if (node.is("identifier"))
      mentions_[node.text].push_back(&node);
    else if (node.is("import_statement") || node.is("import_from_statement"))
      readImport(node);
    readBinding(node);
  }
}

void Script::reportSyntax(unsigned offset, std::string_view what) {
  file().report("python-syntax", Severity::error, offset,
                fmt::format("this {}, so it was copied unchanged", what),
                "Mend it and port again. If it is a template or holds no CUDA, exclude it.");
}

void Script::blank(ByteRange bytes) {
  std::replace_if(
      python_.begin() + bytes.begin, python_.begin() + bytes.end,
      [](char letter) { return letter != '\n'; }, ' ');
}

void Script::readCells() {
  python_ = notebook_->code();
  code_.emplace(stored_.relative, SourceText(python_));
  for (const ByteRange cell : notebook_->cells()) {
    const builds::Word all = {0, code_->source.text()};
    const StringRef first =
        StringRef(all.part(cell.begin, cell.end - cell.begin).text).ltrim().split('\n').first;
    if (first.starts_with("%%") && !isOneOf(first.rtrim(), "%%time* %%capture* %%prun* *.py")) {
      const builds::Word line = all.part(first);
      magicCells_.push_back({line, {std::min(line.end() + 1, cell.end), cell.end}});
      blank(cell);
      continue;
    }
    const std::string_view text = StringRef(python_).slice(cell.begin, cell.end);
    // A line of a kernel may start with the same signs.
    if (SyntaxTree(text).firstError())
      blankMagics(cell);
    if (const std::optional<unsigned> error = SyntaxTree(text).firstError()) {
      if (builds::mayConcernCuda(text) || builds::contains(text, "__global__"))
        reportSyntax(cell.begin + *error, "cell is not valid Python");
      blank(cell);
    }
  }
}

void Script::blankMagics(ByteRange cell) {
  const builds::Word all = {0, code_->source.text()};
  bool isInString = false;
  for (const StringRef whole :
       llvm::split(all.part(cell.begin, cell.end - cell.begin).text, '\n')) {
    const builds::Word line = all.part(whole.trim());
    if (!isInString && (line.text.starts_with('!') || line.text.starts_with('%'))) {
      if (line.text.starts_with('!'))
        shellLines_.push_back(line.part(1));
      blank({line.begin, line.end()});
      python_[line.begin] = '0';
    }
    isInString ^= (whole.count("\"\"\"") + whole.count("'''")) % 2 == 1;
  }
}

const builds::BuildFile& Script::finish() {
  if (notebook_)
    notebook_->carryBack(*code_, stored_);
  return stored_;
}

void Script::readImport(const Node& statement) {
  const StringRef module = statement["module_name"].text;
  const std::string prefix = module.empty() ? "" : module.str() + ".";
  for (const Node* item : statement.children) {
    if (item->is("wildcard_import")) {
      starredModules_.push_back(module.str());
      imports_.emplace_back(module, &statement["module_name"]);
    }
    if (item->field != "name")
      continue;
    const Node& name = item->is("aliased_import") ? (*item)["name"] : *item;
    imports_.emplace_back(prefix + name.text.str(), &name);
    const StringRef root = name.text.split('.').first;
    if (item->is("aliased_import"))
      aliases_.try_emplace((*item)["alias"].text, prefix + name.text.str());
    else
      aliases_.try_emplace(root, prefix + root.str());
  }
}

std::string Script::importedName(const Node& expression) const {
  if (expression.is("attribute")) {
    const std::string object = importedName(expression["object"]);
    return object.empty() ? "" : object + "." + expression["attribute"].text.str();
  }
  if (!expression.is("identifier") || !bindingsOf(expression).empty())
    return {};
  if (const auto known = aliases_.find(expression.text); known != aliases_.end())
    return known->second;
  for (const std::string& module : starredModules_)
    if (isOneOf(module, "cupy* pycuda* torch.utils.cpp_extension") &&
        isOneOf(expression.text, "*Kernel *Module CUDA* load load_inline"))
      return module + "." + expression.text.str();
  return {};
}

bool Script::imports(StringRef module) const {
  return llvm::any_of(llvm::make_first_range(imports_), [&](StringRef name) {
    return name.consume_front(module) && (name.empty() || name.starts_with("."));
  });
}

void Script::readBinding(const Node& node) {
  const Node& holder = node.up();
  const auto bind = [&](const Node* value, bool appends = false) {
    const Binding binding = {&node, value, appends};
    if (node.is("attribute") || holder.statement().up().up().is("class_definition"))
      bindings_[{nullptr, node.is("attribute") ? node["attribute"].text : node.text}].push_back(
          binding);
    if (node.is("identifier"))
      bindings_[{&scopeOf(holder.is("function_definition") ? holder : node), node.text}].push_back(
          binding);
  };
  if (!node.is("identifier") && !node.is("attribute"))
    return;
  if (node.field == "left" && holder.is("assignment")) {
    // `cupy = None` in the handler of a failed import leaves the name the module's.
    const Node* value = &holder["right"];
    while (value->is("assignment"))
      value = &(*value)["right"];
    if (*value && !(value->is("none") && aliases_.contains(node.text)))
      bind(value);
  } else if (node.field == "left" && holder.is("augmented_assignment")) {
    bind(holder["operator"].is("+=") ? &holder["right"] : nullptr, holder["operator"].is("+="));
  } else if (node.field == "name" && holder.is("function_definition")) {
    bind(&holder);
  } else if (isOneOf(holder.kind,
                     "parameters lambda_parameters typed_parameter *_pattern pattern_list "
                     "as_pattern_target") ||
             (node.field == "name" && holder.kind.ends_with("default_parameter")) ||
             (node.field == "left" && holder.kind.starts_with("for_"))) {
    if (!holder.is("as_pattern"))
      bind(nullptr);
  }
}

std::vector<Binding> Script::bindingsOf(const Node& use) const {
  if (use.is("attribute")) {
    const auto found = bindings_.find({nullptr, use["attribute"].text});
    return found == bindings_.end() ? std::vector<Binding>() : found->second;
  }
  for (const Node* scope = &scopeOf(use);; scope = &scopeOf(*scope)) {
    if (const auto found = bindings_.find({scope, use.text}); found != bindings_.end())
      return found->second;
    if (!scope->parent)
      return {};
  }
}

std::span<const Node* const> Script::mentionsOf(StringRef name) const {
  const auto found = mentions_.find(name);
  return found == mentions_.end() ? std::span<const Node* const>() : found->second;
}

void Script::insertBefore(const Node& statement, StringRef lines) {
  const SourceText& text = file().source;
  const unsigned at = statement.bytes.begin;
  const std::string lead(text.slice(std::max(text.lineStart(at), text.start()), at));
  const std::string between = isBlank(lead) ? "\n" + lead : "; ";
  file().insert(at, llvm::join(llvm::split(lines, '\n'), between) + between);
}

void Script::insertAfter(const Node& statement, StringRef lines) {
  const SourceText& text = file().source;
  const unsigned at = statement.bytes.begin, end = statement.bytes.end;
  const std::string lead(text.slice(std::max(text.lineStart(at), text.start()), at));
  const bool isAlone =
      isBlank(lead) && !StringRef(text.slice(end, text.lineEnd(end))).ltrim().starts_with(";");
  const std::string between = isAlone ? "\n" + lead : "; ";
  file().insert(isAlone ? text.lineEnd(end) : end,
                between + llvm::join(llvm::split(lines, '\n'), between));
}

} // namespace hipwright::python
