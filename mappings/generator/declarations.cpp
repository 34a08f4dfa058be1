#include "generator/declarations.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>

namespace hipwright::generator {
namespace {

using namespace clang;
using generator::Type;
using Shape = Entity::Shape;

/// An anonymous enum or struct goes by the name of its typedef.
std::string tagName(const TagDecl& tag) {
  const TypedefNameDecl* alias = tag.getTypedefNameForAnonDecl();
  return (alias ? alias->getName() : tag.getName()).str();
}

/// NVIDIA's headers are parsed as plain C++, with annotations for __host__ and __device__.
template <typename Attribute>
bool isMarked(const Decl& decl, StringRef annotation) {
  return decl.hasAttr<Attribute>() ||
         llvm::any_of(decl.specific_attrs<AnnotateAttr>(), [&](const AnnotateAttr* each) {
           return each->getAnnotation() == annotation;
         });
}

bool isClass(const CXXRecordDecl& record) {
  return record.getNumBases() > 0 ||
         llvm::any_of(record.methods(), [](const auto* method) { return !method->isImplicit(); });
}

class Recorder {
public:
  Recorder(ASTContext& context, const SurveyRequest& request, FileNamer fileOf, Api& api)
      : context_(context), policy_(context.getPrintingPolicy()), request_(request), fileOf_(fileOf),
        api_(api) {
    policy_.AnonymousTagLocations = false;
  }

  void walk(const DeclContext& scope, const std::string& space) {
    for (const Decl* decl : scope.decls()) {
      if (const auto* linkage = dyn_cast<LinkageSpecDecl>(decl))
        walk(*linkage, space);
      else if (const auto* inner = dyn_cast<NamespaceDecl>(decl))
        walkNamespace(*inner, space);
      else if (const auto* named = dyn_cast<NamedDecl>(decl); named && isRecorded(space))
        record(*named, space);
    }
  }

private:
  static std::string qualified(const std::string& space, StringRef name) {
    return space.empty() ? name.str() : space + "::" + name.str();
  }

  bool isRecorded(const std::string& space) const {
    return space.empty() || request_.spaces.contains(space);
  }

  void walkNamespace(const NamespaceDecl& inner, const std::string& space) {
    // Cooperative groups open their versioned namespace with a using-directive.
    if (inner.isInline() || inner.isAnonymousNamespace() || inner.getName() == "__v1")
      return walk(inner, space);
    const std::string name = qualified(space, inner.getName());
    if (const std::string file = fileOf_(inner.getLocation()); !file.empty())
      api_.entities.try_emplace(name, Entity{.kind = NameKind::space, .file = file});
    walk(inner, name);
  }

  std::string spell(QualType type, StringRef declared = "") const {
    std::string text;
    llvm::raw_string_ostream stream(text);
    type.print(stream, policy_, declared);
    return text;
  }

  /// Peels `type` down to a builtin, a tag, or a typedef of the kit's.
  void peel(QualType type, Type& result) const {
    const auto descend = [&](QualType inner, const char* layer) {
      peel(inner, result);
      result.layers += layer;
    };
    if (type.isLocalConstQualified())
      return descend(type.getLocalUnqualifiedType(), "c");
    const clang::Type* bare = type.getTypePtr();
    const QualType desugared = bare->getLocallyUnqualifiedSingleStepDesugaredType();
    const auto* alias = dyn_cast<TypedefType>(bare);
    if (alias && !fileOf_(alias->getDecl()->getLocation()).empty())
      result.name = alias->getDecl()->getName();
    else if (desugared.getTypePtr() != bare)
      peel(desugared, result);
    else if (bare->isPointerType() || bare->isReferenceType())
      descend(bare->getPointeeType(), bare->isPointerType() ? "*" : "&");
    else if (const auto* array = dyn_cast<ArrayType>(bare))
      descend(array->getElementType(), "[");
    else
      describeBase(*bare, result);
  }

  void describeBase(const clang::Type& bare, Type& result) const {
    const TagDecl* tag = bare.getAsTagDecl();
    if (const auto* function = dyn_cast<FunctionProtoType>(&bare)) {
      result.base = Type::Base::function;
      result.parts.push_back(describe(function->getReturnType()));
      for (const QualType parameter : function->getParamTypes())
        result.parts.push_back(describe(parameter));
    } else if (tag && !isa<ClassTemplateSpecializationDecl>(tag)) {
      result.name = tagName(*tag);
    } else {
      result.name = spell(bare.getCanonicalTypeInternal());
      if (bare.isVoidType()) {
        result.base = Type::Base::nothing;
      } else if (bare.isBuiltinType() && bare.isArithmeticType()) {
        result.base = bare.isIntegerType() ? Type::Base::integer : Type::Base::real;
        result.bits = context_.getTypeSize(&bare);
      }
    }
  }

  Type describe(QualType type) const {
    Type result{.spelling = spell(type)};
    if (type->isDependentType())
      result.base = Type::Base::dependent;
    else
      peel(type, result);
    return result;
  }

  Overload describe(const FunctionDecl& function) const {
    Overload overload{.result = describe(function.getReturnType()),
                      .isTemplate = function.getDescribedFunctionTemplate() != nullptr,
                      .isVariadic = function.isVariadic(),
                      .onDevice = isMarked<CUDADeviceAttr>(function, "device")};
    overload.onHost = !overload.onDevice || isMarked<CUDAHostAttr>(function, "host");
    for (const ParmVarDecl* declared : function.parameters()) {
      if (declared->isParameterPack()) {
        overload.isVariadic = true;
        continue;
      }
      Parameter& parameter =
          overload.parameters.emplace_back(Parameter{describe(declared->getType())});
      if (const Expr* value = declared->getInit()) {
        llvm::raw_string_ostream stream(parameter.defaultValue);
        value->printPretty(stream, nullptr, policy_);
      }
    }
    return overload;
  }

  Field describe(const FieldDecl& field, const RecordDecl& parent) const {
    Field result;
    const RecordDecl* inner = context_.getBaseElementType(field.getType())->getAsRecordDecl();
    if (inner && inner->getParent() == &parent && inner->isCompleteDefinition()) {
      Entity nested{.shape = inner->isUnion() ? Shape::union_ : Shape::structure};
      for (const FieldDecl* member : inner->fields()) {
        nested.fields.push_back(describe(*member, *inner));
        if (field.isAnonymousStructOrUnion())
          llvm::append_range(result.names, nested.fields.back().names);
      }
      result.declaration = nested.fields.empty() ? "struct { }" : nested.fullSignature();
      if (!field.getName().empty())
        result.declaration += " " + field.getNameAsString();
      if (const auto* array = context_.getAsConstantArrayType(field.getType()))
        result.declaration += "[" + std::to_string(array->getZExtSize()) + "]";
    } else {
      result.declaration = spell(field.getType(), field.getName());
    }
    if (field.isBitField())
      result.declaration += " : " + std::to_string(field.getBitWidthValue());
    if (!field.getName().empty())
      result.names.push_back(field.getNameAsString());
    return result;
  }

  void recordFunction(const FunctionDecl& function, const std::string& name, Entity entity) {
    const Overload overload = describe(function);
    entity.kind = overload.onDevice ? NameKind::deviceFunction : NameKind::function;
    Entity& known = api_.entities.try_emplace(name, std::move(entity)).first->second;
    if (!known.isFunction() || function.isFunctionTemplateSpecialization())
      return;
    if (name.find(':') != std::string::npos)
      known.signature = "template";
    const auto [place, isNew] =
        overloadIndex_.try_emplace({function.getCanonicalDecl(), name}, known.overloads.size());
    if (isNew)
      known.overloads.push_back(overload);
    else
      known.overloads[place->second] = overload;
  }

  void recordTag(const TagDecl& tag, const std::string& space, Entity entity) {
    const std::string name = qualified(space, tagName(tag));
    entity.kind = NameKind::type;
    entity.isTag = !tag.getName().empty();
    entity.isTypedef = !entity.isTag || (api_.find(name) && api_.find(name)->isTypedef);
    if (const auto* enumeration = dyn_cast<EnumDecl>(&tag)) {
      entity.shape = Shape::enumeration;
      entity.signature = "enum";
      if (!enumeration->isScoped())
        recordEnumerators(*enumeration, space, entity.file);
    } else {
      entity.shape = tag.isUnion() ? Shape::union_ : Shape::structure;
      const auto* definition = cast<CXXRecordDecl>(tag).getDefinition();
      if (!space.empty() || (definition && isClass(*definition)))
        entity.signature = "class";
      else if (definition)
        for (const FieldDecl* field : definition->fields())
          entity.fields.push_back(describe(*field, *definition));
      if (definition)
        entity.file = fileOf_(definition->getLocation());
    }
    if (!tagName(tag).empty() && !entity.file.empty())
      api_.entities.insert_or_assign(name, std::move(entity));
  }

  void recordEnumerators(const EnumDecl& enumeration, const std::string& space,
                         const std::string& file) {
    const std::string owner =
        tagName(enumeration).empty() ? "int" : qualified(space, tagName(enumeration));
    for (const EnumConstantDecl* each : enumeration.enumerators()) {
      const std::int64_t value = each->getInitVal().getExtValue();
      api_.entities.try_emplace(qualified(space, each->getName()),
                                Entity{.kind = NameKind::constant,
                                       .file = file,
                                       .signature = owner + " = " + std::to_string(value),
                                       .enumeration = owner,
                                       .value = value});
    }
  }

  void record(const NamedDecl& named, const std::string& space) {
    const NamedDecl* decl = named.getUnderlyingDecl();
    const FunctionDecl* function = decl->getAsFunction();
    const bool isMember = decl->isCXXClassMember();
    if (isMember || isa<ClassTemplateSpecializationDecl, VarTemplateSpecializationDecl>(decl) ||
        (decl->isImplicit() && function) || (!decl->getIdentifier() && !isa<TagDecl>(decl)))
      return;
    const std::string name = qualified(space, decl->getName());
    Entity entity{.file = fileOf_(named.getLocation())};
    if (entity.file.empty()) {
      api_.systemNames.insert(name);
      if (!request_.withCompilerHeaders || !(function || isa<TypedefNameDecl>(decl)))
        return;
    }
    if (function)
      return recordFunction(*function, name, std::move(entity));
    if (const auto* tag = dyn_cast<TagDecl>(decl))
      return recordTag(*tag, space, std::move(entity));
    if (const auto* alias = dyn_cast<TypedefNameDecl>(decl); alias && space.empty()) {
      entity.kind = NameKind::type;
      entity.shape = Shape::alias;
      entity.target = describe(alias->getUnderlyingType());
      entity.signature = "= " + entity.target.spelling;
    } else if (isa<TypedefNameDecl, ClassTemplateDecl, TypeAliasTemplateDecl>(decl)) {
      entity.kind = NameKind::type;
      entity.signature = "class";
    } else if (const auto* variable = dyn_cast<VarDecl>(decl)) {
      entity.kind = NameKind::variable;
      entity.signature = space.empty() ? spell(variable->getType()) : "";
    } else {
      return;
    }
    Entity& known = api_.entities.try_emplace(name, std::move(entity)).first->second;
    known.isTypedef = isa<TypedefNameDecl>(decl);
  }

  ASTContext& context_;
  PrintingPolicy policy_;
  const SurveyRequest& request_;
  FileNamer fileOf_;
  Api& api_;
  std::map<std::pair<const FunctionDecl*, std::string>, std::size_t> overloadIndex_;
};

} // namespace

void recordDeclarations(clang::ASTContext& context, const SurveyRequest& request, FileNamer fileOf,
                        Api& api) {
  Recorder(context, request, fileOf, api).walk(*context.getTranslationUnitDecl(), "");
}

} // namespace hipwright::generator
