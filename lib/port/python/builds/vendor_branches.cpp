#include "port/python/builds/vendor_branches.h"

#include <llvm/ADT/STLExtras.h>

namespace hipwright::python {
namespace {

bool namesAmd(const Node& name) {
  std::string words = "_" + name.text.lower() + "_";
  std::ranges::replace(words, '.', '_');
  return (name.is("identifier") || name.is("attribute")) &&
         builds::isOneOf(words, "*_hip_* *_rocm_*");
}

} // namespace

VendorBranches::VendorBranches(const Script& script)
    : script_(script), knowsHip_(llvm::any_of(script.nodes(), [](const Node& node) {
        return node.is("identifier") && namesAmd(node);
      })) {}

std::optional<bool> VendorBranches::valueOnAmd(const Node& condition) const {
  const Node& test = condition.bare();
  const auto negated = [](std::optional<bool> value) {
    return value ? std::optional(!*value) : value;
  };
  if (test.is("not_operator"))
    return negated(valueOnAmd(test["argument"]));
  if (test.is("boolean_operator")) {
    const bool decisive = test["operator"].is("or");
    const std::optional<bool> left = valueOnAmd(test["left"]), right = valueOnAmd(test["right"]);
    if (left == decisive || right == decisive)
      return decisive;
    return left && right ? left : std::nullopt;
  }
  if (test.is("comparison_operator") && test.children.back()->is("none")) {
    const std::optional<bool> isSet = valueOnAmd(*test.children.front());
    return builds::isOneOf(test.text, "*not* *!=*") ? isSet : negated(isSet);
  }
  if (namesAmd(test))
    return true;
  // In any other script, the port gives these two their values on AMD too.
  if (knowsHip_ && builds::isOneOf(test.text, "torch.version.cuda *CUDA_HOME"))
    return false;
  return std::nullopt;
}

bool VendorBranches::isRuledOut(const Node& branch) const {
  const Node& choice = branch.up();
  if (choice.is("conditional_expression") && choice.children.size() == 5)
    return &branch != choice.children[2] &&
           valueOnAmd(*choice.children[2]) == (&branch == choice.children.back());
  if (branch.field == "consequence")
    return valueOnAmd(choice["condition"]) == false;
  if (branch.field != "alternative" || !choice.is("if_statement"))
    return false;
  return valueOnAmd(choice["condition"]) == true ||
         llvm::any_of(choice.children, [&](const Node* earlier) {
           return earlier->is("elif_clause") && earlier->bytes.end <= branch.bytes.begin &&
                  valueOnAmd((*earlier)["condition"]) == true;
         });
}

bool VendorBranches::isCalledOnAmd(const Node& function) {
  if (const auto [known, isNew] = called_.try_emplace(&function, true); !isNew)
    return known->second;
  const auto uses = script_.mentionsOf(function["name"].text);
  return called_[&function] =
             uses.size() < 2 ||
             llvm::any_of(
                 uses, [&](const Node* use) { return !function.holds(*use) && runsOnAmd(*use); });
}

bool VendorBranches::runsOnAmd(const Node& node) {
  for (const Node* outer = &node; outer && knowsHip_; outer = outer->parent)
    if (isRuledOut(*outer) || (outer->is("function_definition") && !isCalledOnAmd(*outer)))
      return false;
  return true;
}

} // namespace hipwright::python
