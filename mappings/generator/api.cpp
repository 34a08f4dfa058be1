#include "generator/api.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

namespace hipwright::generator {
namespace {

std::string spell(const Overload& overload, NameKind kind) {
  std::vector<std::string> parameters;
  parameters.reserve(overload.parameters.size());
  for (const Parameter& parameter : overload.parameters)
    parameters.push_back(parameter.type.spelling + (parameter.defaultValue.empty() ? "" : "="));
  if (overload.isVariadic)
    parameters.emplace_back("...");
  const bool alsoHost = kind == NameKind::deviceFunction && overload.onHost;
  return fmt::format("{}{}({})", alsoHost ? "host " : "", overload.result.spelling,
                     fmt::join(parameters, ", "));
}

bool isStructure(const Api& api, const Type& type) {
  const Type expanded = api.expand(type);
  const Entity* entity = api.find(expanded.name);
  return entity && entity->shape == Entity::Shape::structure && expanded.layers.empty();
}

/// Whether no call fits both. Only such forms can stand side by side without ambiguity.
bool areDistinct(const Api& api, const Overload& first, const Overload& second) {
  const std::size_t shared = std::min(first.parameters.size(), second.parameters.size());
  if (std::max(first.fewestArguments(), second.fewestArguments()) > shared)
    return true;
  for (std::size_t index = 0; index < shared; ++index)
    if (isStructure(api, first.parameters[index].type) !=
        isStructure(api, second.parameters[index].type))
      return true;
  return false;
}

void absorbOverloads(const Api& api, Entity& kept, const Entity& other) {
  for (const Overload& overload : other.overloads) {
    const auto isNew = [&](const Overload& known) {
      return known.isTemplate != overload.isTemplate || areDistinct(api, known, overload);
    };
    if (llvm::all_of(kept.overloads, isNew))
      kept.overloads.push_back(overload);
  }
}

void absorbFields(Entity& kept, const Entity& other) {
  Names known;
  for (const Field& field : kept.fields)
    known.insert(field.names.begin(), field.names.end());
  for (const Field& field : other.fields)
    if (llvm::none_of(field.names, [&](const std::string& name) { return known.contains(name); }))
      kept.fields.push_back(field);
}

} // namespace

unsigned Overload::fewestArguments() const {
  return llvm::count_if(parameters,
                        [](const Parameter& each) { return each.defaultValue.empty(); });
}

bool Overload::accepts(unsigned arguments) const {
  return arguments >= fewestArguments() && (isVariadic || arguments <= parameters.size());
}

std::string Entity::fullSignature(const Marks& marks) const {
  if (!signature.empty())
    return signature;
  if (shape == Shape::structure || shape == Shape::union_) {
    std::string body;
    for (const Field& field : fields)
      body += field.declaration + "; ";
    const char* keyword = shape == Shape::structure ? "struct" : "union";
    return body.empty() ? keyword : fmt::format("{} {{ {}}}", keyword, body);
  }
  std::vector<std::string> forms;
  std::string templates;
  for (const auto& [index, overload] : llvm::enumerate(overloads)) {
    const std::string mark = marks.contains(index) ? std::string(1, marks.at(index)) : "";
    if (overload.isTemplate && (templates.empty() || !mark.empty()))
      templates = mark + "template";
    else if (!overload.isTemplate && !llvm::is_contained(forms, mark + spell(overload, kind)))
      forms.push_back(mark + spell(overload, kind));
  }
  if (!templates.empty())
    forms.push_back(templates);
  return fmt::format("{}", fmt::join(forms, " | "));
}

const Entity* Api::find(const std::string& name) const {
  const auto found = entities.find(name);
  return found == entities.end() ? nullptr : &found->second;
}

Names Api::reachedFrom(const std::string& file) const {
  Names reached;
  std::vector<std::string> pending{file};
  while (!pending.empty()) {
    const std::string next = std::move(pending.back());
    pending.pop_back();
    if (reached.insert(next).second && includes.contains(next))
      llvm::append_range(pending, includes.at(next));
  }
  return reached;
}

Type Api::expand(Type type) const {
  Names seen; // Releases can disagree on which of two names is the typedef.
  while (type.base == Type::Base::named && seen.insert(type.name).second) {
    const Entity* entity = find(type.name);
    if (!entity || entity->shape != Entity::Shape::alias)
      break;
    const std::string layers = entity->target.layers + type.layers;
    type = entity->target;
    type.layers = layers;
  }
  return type;
}

void Api::absorb(const Api& other) {
  std::vector<std::pair<Entity*, const Entity*>> shared;
  for (const auto& [name, entity] : other.entities) {
    const auto [place, isNew] = entities.try_emplace(name, entity);
    if (isNew)
      place->second.kit = kits;
    else if (place->second.kind == entity.kind)
      shared.emplace_back(&place->second, &entity);
  }
  for (const auto& [kept, entity] : shared) {
    if (kept->kind == NameKind::function)
      absorbOverloads(*this, *kept, *entity);
    else if (!kept->fields.empty())
      absorbFields(*kept, *entity);
  }
  ++kits;
  files.insert(other.files.begin(), other.files.end());
  includes.insert(other.includes.begin(), other.includes.end());
  guards.insert(other.guards.begin(), other.guards.end());
}

} // namespace hipwright::generator
