// The rules that need types see only what was parsed. This finds, by its tokens, the code that they
// would have judged and did not get: in a branch that is off, or in a statement that Clang dropped.
#include "port/plan/configurations.h"
#include "port/rules/analysis/device_code.h"
#include "port/rules/ast_rules.h"
#include "port/rules/rules.h"
#include "source/tokens/condition.h"

#include <clang/AST/ASTLambda.h>
#include <clang/AST/ExprCXX.h>
#include <fmt/core.h>
#include <llvm/ADT/StringMap.h>

namespace hipwright {
namespace {

using namespace clang;

/// The families of types whose operators mean something else in HIP.
enum Family : unsigned { vectors = 1, halves = 2, pairs = 4, handles = 8 };

bool isAnyOf(const Token& token, std::initializer_list<std::string_view> spellings) {
  return llvm::is_contained(spellings, token.text);
}

unsigned familyOfCudaType(llvm::StringRef name) {
  if (name == "__half" || name == "half")
    return halves;
  if (name == "__half2" || name == "half2" || name == "__nv_bfloat162" || name == "nv_bfloat162")
    return pairs;
  if (name == "CUdeviceptr")
    return handles;
  return isVectorName(name) ? unsigned(vectors) : 0;
}

/// What the parse knows: the names whose types matter, and where the device code is.
class Survey : public ProjectVisitor {
public:
  using ProjectVisitor::ProjectVisitor;

  bool VisitNamedDecl(NamedDecl* declaration) override {
    if (const auto* function = dyn_cast<FunctionDecl>(declaration)) {
      hasVectorOperators |= function->isOverloadedOperator() &&
                            llvm::any_of(function->parameters(), [&](const ParmVarDecl* one) {
                              return vectorLength(unit, one->getType()) > 0;
                            });
      note(values, *declaration, function->getReturnType());
    } else if (const auto* value = dyn_cast<ValueDecl>(declaration)) {
      if (!noteLocal(*value))
        note(values, *declaration, value->getType());
    } else if (const auto* alias = dyn_cast<TypedefNameDecl>(declaration)) {
      note(types, *declaration, alias->getUnderlyingType());
    }
    return true;
  }

  bool VisitCompoundStmt(CompoundStmt* block) override {
    if (runsOnDevice() && block == function()->getBody() && !isLambdaCallOperator(function()))
      if (const std::optional<Span> span = unit.spelled(block->getSourceRange()))
        deviceBodies[span->start()] = span->end;
    return true;
  }

  /// A macro's body may be used in any function, and so may name any local variable.
  unsigned familyOfName(FileId file, const Token& name, bool isInMacro) const {
    unsigned family = values.lookup(name.text);
    if (const auto found = locals_.find(name.text); found != locals_.end())
      for (const auto& [scope, local] : found->second)
        if (isInMacro ||
            (scope.file == file && scope.begin <= name.offset && name.offset < scope.end))
          family |= local;
    return family;
  }

  llvm::StringMap<unsigned> values;
  llvm::StringMap<unsigned> types;
  /// From the start of each to its end.
  std::map<Location, unsigned> deviceBodies;
  bool hasVectorOperators = false;

private:
  /// False unless the value's function is one stretch of text, with no file included in it.
  bool noteLocal(const ValueDecl& value) {
    const auto* variable = dyn_cast<VarDecl>(&value);
    if (!variable || !variable->isLocalVarDeclOrParm() || !variable->getIdentifier())
      return false;
    const unsigned family = familyOf(value.getType());
    if (family == 0)
      return true;
    const auto* owner = dyn_cast<FunctionDecl>(value.getDeclContext());
    const auto scope = owner ? unit.spelled(owner->getSourceRange()) : std::nullopt;
    if (!scope || owner->getEndLoc().isMacroID())
      return false;
    const LexedFile& file = unit.file(scope->file).lexed;
    const auto directives = file.directives();
    const auto offsetOf = [&](const Directive& one) { return file[one.tokens.begin].offset; };
    for (auto next = std::ranges::lower_bound(directives, scope->begin, {}, offsetOf);
         next != directives.end() && offsetOf(*next) < scope->end; ++next)
      if (next->keyword == "include")
        return false;
    locals_[value.getName()].emplace_back(*scope, family);
    return true;
  }

  void note(llvm::StringMap<unsigned>& names, const NamedDecl& declaration, QualType type) {
    if (const unsigned family = declaration.getIdentifier() ? familyOf(type) : 0)
      names[declaration.getName()] |= family;
  }

  unsigned familyOf(QualType type) const {
    while (!type.isNull()) {
      if (const auto* alias = type->getAs<TypedefType>();
          alias && alias->getDecl()->getName() == "CUdeviceptr")
        return handles;
      if (const TagDecl* tag = type->getAsTagDecl())
        return tag->getIdentifier() && unit.belongsToCuda(*tag) ? familyOfCudaType(tag->getName())
                                                                : 0;
      const ArrayType* array = type->getAsArrayTypeUnsafe();
      type = array ? array->getElementType() : type->getPointeeType();
    }
    return 0;
  }

  llvm::StringMap<std::vector<std::pair<Span, unsigned>>> locals_;
};

struct Concern {
  size_t token = 0;
  /// What was not checked. Empty where a rule that reads tokens will speak if no parse comes.
  std::string_view subject;
  /// Whether it is in a macro or a declaration that other files may use.
  bool reachesOut = false;
};

/// Reads statements in order, and learns the variables that they declare.
class ConcernFinder {
public:
  ConcernFinder(const ParsedUnit& unit, const Survey& survey, FileId id)
      : survey_(survey), id_(id), file_(unit.file(id).lexed),
        keepsLastError_(unit.table().rocm() >= Version{7, 0}) {}

  void read(TokenRange statement, std::vector<Concern>& concerns) {
    const unsigned families = familiesIn(statement);
    for (size_t token = statement.begin; token < statement.end; ++token) {
      sawDeviceMark_ |= isAnyOf(file_[token], {"__device__", "__global__"}) ||
                        file_[token].text.ends_with("_DEVICE");
      const std::string_view subject = subjectAt(token, families);
      if (!subject.empty() || gainsFromParse(token, families))
        concerns.push_back(
            {token, subject, file_[token].directive >= 0 || changesTypes(token, families)});
    }
  }

private:
  unsigned familyOfType(size_t token) const {
    return file_[token].isIdentifier()
               ? familyOfCudaType(file_[token].text) | survey_.types.lookup(file_[token].text)
               : 0;
  }

  /// `v.x` is a plain number again.
  unsigned familyOfValue(size_t token) const {
    const size_t after =
        file_[token + 1].is("[") ? closingBracket(file_, token + 1).value_or(token) + 1 : token + 1;
    const unsigned family =
        survey_.familyOfName(id_, file_[token], file_.directiveOf(token) != nullptr) |
        declared_.lookup(file_[token].text);
    if (isAnyOf(file_[after], {".", "->"}))
      return family & pairs ? unsigned(halves) : 0;
    return family;
  }

  unsigned familiesIn(TokenRange statement) {
    unsigned families = 0;
    for (size_t token = statement.begin; token < statement.end; ++token) {
      if (!file_[token].isIdentifier())
        continue;
      llvm::StringRef name = file_[token].text;
      families |= familyOfType(token) | familyOfValue(token) |
                  (name.consume_front("make_") ? familyOfCudaType(name) : 0);
    }
    for (size_t token = statement.begin; token < statement.end; ++token) {
      const size_t name = token + 1 + isAnyOf(file_[token + 1], {"*", "&"});
      if (file_[name].isIdentifier() && (familyOfType(token) || file_[token].is("auto")))
        declared_[file_[name].text] |= file_[token].is("auto") ? families : familyOfType(token);
    }
    return families;
  }

  bool isBinary(size_t token) const {
    const Token& before = file_[token - 1];
    return !familyOfType(token - 1) && !isAnyOf(before, {"operator", "const", "void", "return"}) &&
           !isAnyOf(file_[token + 1], {")", "*", ">", ","}) &&
           (before.isIdentifier() || before.kind == TokenKind::number ||
            isAnyOf(before, {")", "]"}));
  }

  std::string_view subjectAt(size_t token, unsigned families) const {
    const Token& here = file_[token];
    if (here.kind == TokenKind::punctuation && families != 0 && isBinary(token)) {
      if (families & vectors && survey_.hasVectorOperators &&
          isAnyOf(here, {"+", "-", "*", "/", "+=", "-=", "*=", "/="}))
        return "a use of the program's operators on vectors";
      if ((families & (halves | pairs) && isAnyOf(here, {"<=", ">="})) ||
          (families & pairs && here.is("!=")) ||
          (families & pairs && isAnyOf(here, {"<", ">"}) && !closingAngle(file_, token) &&
           familyOfValue(token - 1) & pairs))
        return "a comparison of 16-bit floats";
      if (families & handles && isAnyOf(here, {"+", "-", "+=", "-="}))
        return "arithmetic on a CUdeviceptr";
    }
    if (here.is("major") && isAnyOf(file_[token - 1], {".", "->"}))
      return "a test of the compute capability";
    if (!keepsLastError_ && isAnyOf(here, {"cudaGetLastError", "cudaPeekAtLastError"}))
      return "a late check of the last error";
    return "";
  }

  /// In a device function that was parsed, or after what may be the head of one that was not.
  bool isInDeviceCode(size_t token) const {
    const auto after = survey_.deviceBodies.upper_bound({id_, file_[token].offset});
    return sawDeviceMark_ ||
           (after != survey_.deviceBodies.begin() && std::prev(after)->first.file == id_ &&
            file_[token].offset < std::prev(after)->second);
  }

  bool mayShiftFar(size_t token) const {
    const Token& count = file_[token + 1];
    return isAnyOf(file_[token], {"<<", ">>", "<<=", ">>="}) &&
           (count.isIdentifier() || count.is("(") || isAnyOf(file_[token + 2], {"-", "+", "*"}));
  }

  /// `(size_t)` or `static_cast<long>`, to which a floating-point number converts differently.
  bool isWideOrNarrowCast(size_t token) const {
    return isAnyOf(file_[token], {"long", "size_t", "int64_t", "uint64_t", "char", "short",
                                  "uint8_t", "uint16_t"}) &&
           isAnyOf(file_[token + 1], {")", ">"});
  }

  bool gainsFromParse(size_t token, unsigned families) const {
    const Token& here = file_[token];
    const Token& next = file_[token + 1];
    if (!here.isIdentifier())
      return isInDeviceCode(token) && mayShiftFar(token);
    if (isInDeviceCode(token) && (families & halves || isWideOrNarrowCast(token)))
      return true;
    if (next.is("("))
      return (isAnyOf(here, {"min", "max", "pow"}) &&
              !isAnyOf(file_[token - 1], {"::", ".", "->"})) ||
             needsMathSupport(here.text) || here.text.starts_with("atomicCAS") ||
             here.text.starts_with("atomicExch") || here.is("__syncwarp") ||
             (here.text.starts_with("__") && here.text.ends_with("_sync"));
    if (isAnyOf(here, {"threadIdx", "blockIdx"}))
      return !next.is(".");
    return changesTypes(token, families);
  }

  /// Another type behind the same name changes what the code outside the branch needs.
  bool changesTypes(size_t token, unsigned families) const {
    const Token& here = file_[token];
    const Token& next = file_[token + 1];
    if (isAnyOf(here, {"float", "double"}))
      return file_[token - 1].is("typedef") || file_[token - 3].is("using") ||
             (file_[token - 2].is("define") && next.directive != here.directive);
    const bool namesType = isAnyOf(here, {"typedef", "using", "define"});
    return (families & vectors &&
            (here.is("operator") || (namesType && survey_.hasVectorOperators))) ||
           (familyOfType(token) & vectors &&
            (next.is("{") || file_[token + 2].is("{") || file_[token + 3].is("{")));
  }

  const Survey& survey_;
  FileId id_;
  const LexedFile& file_;
  bool keepsLastError_;
  bool sawDeviceMark_ = false;
  llvm::StringMap<unsigned> declared_;
};

bool endsStatement(const LexedFile& file, size_t token) {
  return isAnyOf(file[token], {";", "{", "}"}) ||
         file[token].directive != file[token + 1].directive;
}

std::vector<Concern> concernsIn(ConcernFinder finder, const LexedFile& file, TokenRange range) {
  std::vector<Concern> concerns;
  for (size_t begin = range.begin, token = begin; token < range.end; ++token)
    if (endsStatement(file, token) || token + 1 == range.end)
      finder.read({std::exchange(begin, token + 1), token + 1}, concerns);
  std::erase_if(concerns, [&](const Concern& concern) {
    const Directive* directive = file.directiveOf(concern.token);
    return directive && directive->keyword != "define";
  });
  return concerns;
}

/// No option turns on `#if 0`, or the C and host-only branches of a file that nvcc compiles.
bool canBeTaken(const ParsedUnit& unit, const LexedFile& file, int branch) {
  const auto lookup = [&](std::string_view name) {
    const bool isGiven = name == "__CUDACC__" || name == "__NVCC__" || name == "__cplusplus";
    return isGiven && unit.isCuda() ? MacroState{true, std::nullopt} : MacroState();
  };
  for (; branch >= 0; branch = file.chains()[file.branches()[branch].chain].parent) {
    const Chain& chain = file.chains()[file.branches()[branch].chain];
    if (!reachableBranches(file, chain,
                           lookup)[llvm::find(chain.branches, branch) - chain.branches.begin()])
      return false;
  }
  return true;
}

void doubtInactiveBranches(ParsedUnit& unit, const Survey& survey) {
  const TakenBranches taken(unit.facts().takenBranches);
  const std::set<FileId> files(unit.facts().enteredFiles.begin(), unit.facts().enteredFiles.end());
  for (const FileId id : files) {
    const LexedFile& file = unit.file(id).lexed;
    for (int branch = 0; branch < static_cast<int>(file.branches().size()); ++branch) {
      if (taken.contains(unit.file(id), branch) || !canBeTaken(unit, file, branch))
        continue;
      std::set<std::string_view> told;
      for (const Concern& concern :
           concernsIn({unit, survey, id}, file, file.branches()[branch].body)) {
        // A header from outside the tree is not edited, so only what it declares is worth a parse.
        if (!unit.file(id).ported && !concern.reachesOut)
          continue;
        if (file[concern.token].branch != branch || !told.insert(concern.subject).second)
          continue;
        unit.propose(report(
            std::string(inactiveCodeRule), {id, file[concern.token].offset}, Severity::note,
            concern.subject.empty()
                ? ""
                : fmt::format("no parse reached this branch, and this may be {}", concern.subject),
            "If AMD will compile it, turn it on and port again."));
      }
    }
  }
}

/// Clang gives up on the whole statement, with any lambda inside it.
TokenRange statementAround(const LexedFile& file, size_t token) {
  TokenRange range{token, token};
  while (range.begin > 0 && !endsStatement(file, range.begin - 1))
    --range.begin;
  for (range.end = range.begin; range.end < file.tokens().size(); ++range.end) {
    if (file[range.end].is("("))
      range.end = closingBracket(file, range.end).value_or(range.end);
    if (endsStatement(file, range.end))
      break;
  }
  return range;
}

void doubtDroppedStatements(ParsedUnit& unit, const Survey& survey) {
  std::set<Location> doubted;
  std::map<Location, std::string_view> concerns;
  for (const Complaint& complaint : unit.complaints()) {
    const auto at = complaint.isError ? unit.fileLocation(complaint.at) : std::nullopt;
    const LexedFile* file = at ? &unit.file(at->file).lexed : nullptr;
    const auto token = at ? file->tokenAt(at->offset) : std::nullopt;
    if (!token)
      continue;
    const TokenRange statement = statementAround(*file, *token);
    if (doubted.insert({at->file, (*file)[statement.begin].offset}).second)
      for (const Concern& concern : concernsIn({unit, survey, at->file}, *file, statement))
        if (!concern.subject.empty())
          concerns[{at->file, (*file)[concern.token].offset}] = concern.subject;
  }
  for (const ProjectNode& node : unit.projectNodes()) {
    if (concerns.empty())
      break;
    if (const auto* parsed = dyn_cast_or_null<Expr>(node.statement);
        parsed && !isa<RecoveryExpr>(parsed))
      if (const auto at = unit.spelled(parsed->getExprLoc()))
        concerns.erase(*at);
  }
  for (const auto& [at, subject] : concerns)
    unit.propose(report(
        "not-analysed", at, Severity::warning,
        fmt::format("this statement could not be parsed, and this may be {}", subject),
        "Give the -I and -D options that the file needs, or --cuda-path if it uses a library."));
}

} // namespace

void doubtUnanalysedCode(ParsedUnit& unit) {
  Survey survey(unit);
  survey.visitProject();
  doubtInactiveBranches(unit, survey);
  doubtDroppedStatements(unit, survey);
}

} // namespace hipwright
