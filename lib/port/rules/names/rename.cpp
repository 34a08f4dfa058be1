// Applies the mapping table to the names that resolve to CUDA's, and reports those it cannot.
#include "port/rules/names/rename.h"

#include "port/rules/rules.h"
#include "port/support/support_headers.h"
#include "toolkit/mappings/type_differences.h"

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>

namespace hipwright {
namespace {

/// Each part of `thrust::cuda::par` is a token with a row of its own.
std::string_view lastPartOfHipName(const Mapping& row) {
  const bool qualified = row.cuda.find("::") != std::string_view::npos;
  return qualified ? row.hip.substr(row.hip.rfind(':') + 1) : row.hip;
}

std::string sentence(llvm::StringRef note) {
  note.consume_front("types: ");
  note.consume_front("behaviour: ");
  note.consume_front("removed: ");
  std::string text = note.str();
  if (const size_t tag = text.find("; types: "); tag != std::string::npos)
    text.erase(tag + 2, strlen("types: "));
  // A name such as hipMalloc keeps its case.
  const llvm::StringRef first = note.take_until(llvm::isSpace).rtrim(",;:");
  if (!first.empty() && llvm::all_of(first, llvm::isLower))
    text[0] = llvm::toUpper(text[0]);
  return note.ends_with(".") ? text : text + ".";
}

/// For a name that has no advice of its own.
std::string_view generalAdvice(const Mapping& row) {
  const llvm::StringRef name = row.cuda;
  if (row.kind == NameKind::header)
    return "Include it only under #ifndef __HIP_PLATFORM_AMD__. Each name that is used from it has "
           "a finding of its own.";
  if (row.kind == NameKind::field)
    return "HIP's structure has no such setting. Set it only under #ifndef __HIP_PLATFORM_AMD__, "
           "and on AMD read it as 0.";
  if (name.contains("ERROR") || name.contains("Error") || name.contains("_STATUS_"))
    return "HIP never returns it. Test for it only under #ifndef __HIP_PLATFORM_AMD__.";
  if (name.starts_with("cudaDevAttr") || name.starts_with("CU_DEVICE_ATTRIBUTE_"))
    return "AMD GPUs lack what it asks about. Under #ifdef __HIP_PLATFORM_AMD__, take 0 for the "
           "answer.";
  if (row.kind == NameKind::constant || row.kind == NameKind::macro)
    return "HIP lacks this option. Under #ifdef __HIP_PLATFORM_AMD__ pass the default of its kind, "
           "or leave out the call that sets it.";
  if (row.kind == NameKind::type)
    return "It serves calls that HIP lacks. Put it and them under #ifndef __HIP_PLATFORM_AMD__, "
           "and "
           "give AMD the path that an older toolkit takes.";
  return "Write a function that does its work on AMD, and give that as its HIP equivalent with "
         "--mappings. If it only tunes or logs, call it under #ifndef __HIP_PLATFORM_AMD__.";
}

void appendArguments(const FileView& view, const CudaName& name, Proposal& proposal) {
  if (name.call) {
    const Token& last = view.lexed[name.call->close - 1];
    const bool endsInDirective = last.directive != view.lexed[name.token].directive;
    proposal.fix.push_back(
        insertion(endsInDirective ? view.lexed[name.call->close].offset : last.end,
                  fmt::format("{}{}", name.call->arguments.empty() ? "" : ", ", name.row->extra)));
  } else if (name.row->arguments) {
    proposal = report("unknown-overload", proposal.at, Severity::error,
                      fmt::format("'{}' needs more arguments in HIP, but its call is spelled "
                                  "elsewhere, so it was not ported",
                                  name.row->cuda),
                      fmt::format("Write '{}', and add '{}' to the end of each call.",
                                  name.row->hip, name.row->extra));
  }
}

bool becomesTypedef(const Mapping& row) {
  return isVectorType(row) || typeDifferenceOf(row).kind == TypeDifference::Kind::tagIsTypedef;
}

/// `struct float4` is an error in HIP, where the name is a typedef.
void dropTagKeyword(const FileView& view, size_t name, Proposal& proposal) {
  const Token& keyword = view.lexed.neighbour(name, -1);
  if (keyword.is("struct") || keyword.is("union") || keyword.is("enum"))
    proposal.fix.push_back(removalOf(view.lexed, name - 1));
}

bool differsInTypes(const Mapping& row) {
  return row.status == MappingStatus::differs && row.note.starts_with("types: ");
}

/// A difference of types stops the compiler, so it counts only where it is likely to.
bool meetsDifference(const FileView& view, const CudaName& name) {
  if (!differsInTypes(*name.row))
    return name.row->status != MappingStatus::same;
  if (name.row->kind != NameKind::deviceFunction)
    return name.row->kind != NameKind::type && !name.fitsHip.value_or(false);
  // It may be given PyTorch's half, which no parse sees with its own overloads.
  if (view.seesPyTorch && name.row->cuda == "__ldg")
    return true;
  // What HIP lacks of an overload set such as atomicAdd's is nearly all for the 16-bit floats.
  return !name.fitsHip.value_or(!view.visibleHeaders->contains("cuda_fp16.h"));
}

const Supplied* supplyFor(const FileView& view, const CudaName& name) {
  const Supplied* supplied = findSupplied(*name.row);
  if (!supplied || (!view.inCudaUnit && !servesHostCompilers(supplied->header)))
    return nullptr;
  const bool replaces = supplied->spelling.starts_with("hipwright::");
  return replaces || meetsDifference(view, name) ? supplied : nullptr;
}

/// These have a rule that finds the few uses which differ.
bool hasOwnRule(const Mapping& row) {
  return row.cuda == "cudaGetLastError" || row.cuda == "cudaPeekAtLastError";
}

/// What NVRTC wrote is a code object once it is hipRTC that writes it.
bool loadsCompiledString(const FileView& view, const CudaName& name) {
  const auto image = [&](const CudaName& call) {
    std::vector<std::string_view> words;
    if (call.call && call.call->arguments.size() > 1)
      for (size_t at = call.call->arguments[1].begin; at < call.call->arguments[1].end; ++at)
        words.push_back(view.lexed[at].text);
    return words;
  };
  return name.row->cuda == "cuModuleLoadData" &&
         llvm::any_of(view.names, [&](const CudaName& other) {
           return llvm::is_contained({"nvrtcGetPTX", "nvrtcGetCUBIN"}, other.row->cuda) &&
                  !image(other).empty() && image(other) == image(name);
         });
}

void warnOfDifference(const CudaName& name, bool fits, Proposal& proposal) {
  const Mapping& row = *name.row;
  if (row.until && row.note.starts_with("removed: ")) {
    proposal.rule = "removed-later";
    proposal.severity = Severity::warning;
    proposal.message = fmt::format("'{}' is gone from ROCm {} on", row.hip, row.until->text());
    proposal.advice = sentence(row.note);
    return;
  }
  const bool cannotCompile = differsInTypes(row) && row.kind == NameKind::function &&
                             name.fitsHip == false && !row.isUsers;
  proposal.rule = differsInTypes(row) ? "signature-differs" : "behaviour-differs";
  proposal.severity = cannotCompile ? Severity::error : Severity::warning;
  const std::string_view ported = row.hip.empty() ? row.cuda : row.hip;
  proposal.message = fmt::format(
      "'{}' {} differently {}", ported, differsInTypes(row) ? "is declared" : "may behave",
      ported == row.cuda ? "in HIP" : fmt::format("from CUDA's '{}'", row.cuda));
  // A note may go on to list the overloads that HIP lacks, which say nothing of a call that fits.
  const std::string_view note = fits ? row.note.substr(0, row.note.find("; types: ")) : row.note;
  proposal.advice = note.empty() ? "Compare the two declarations." : sentence(note);
}

/// `cuda::std::array` says more than `cuda`, the only part of it that has a row.
std::string withMembers(const LexedFile& file, const CudaName& name) {
  std::string text(name.row->cuda);
  for (size_t at = name.token; file.neighbour(at, 1).is("::") && file[at + 2].isIdentifier();
       at += 2)
    text += fmt::format("::{}", file[at + 2].text);
  return text;
}

/// No value is ever a constant that HIP lacks, so the switch does the same without its label.
Proposal dropCaseLabel(const FileView& view, const CudaName& name) {
  const ByteRange label = view.lexed.bytes({name.token - 1, name.token + 2});
  Proposal proposal =
      report("unreachable-case", view.locate(name.token), Severity::note,
             fmt::format("HIP has no '{}', so this label became a comment", name.row->cuda), "");
  proposal.fix = wrapping(label.begin, label.end, "/* ", " */");
  return proposal;
}

Proposal rename(const FileView& view, const CudaName& name, bool isJudged) {
  const Mapping& row = *name.row;
  const Token& token = view.lexed[name.token];
  Proposal proposal{"rename", view.locate(name.token)};
  const auto replaceWith = [&](std::string_view text) {
    if (!token.is(text))
      proposal.fix.push_back(replacement(token.offset, token.end, std::string(text)));
  };

  if (const Supplied* supplied = supplyFor(view, name)) {
    proposal.support = supplied->header;
    const bool isPorted = name.token >= 2 && view.lexed[name.token - 1].is("::") &&
                          view.lexed[name.token - 2].is("hipwright");
    if (!isPorted)
      replaceWith(supplied->spelling);
    if (supplied->stillDiffers && !isJudged)
      warnOfDifference(name, true, proposal);
    return proposal;
  }
  if (row.status == MappingStatus::unsupported && isCaseLabel(view.lexed, name))
    return dropCaseLabel(view, name);
  if (row.status == MappingStatus::unsupported)
    return report("unsupported-name", proposal.at, Severity::error,
                  fmt::format("'{}' has no equivalent in HIP", withMembers(view.lexed, name)),
                  adviceFor(row));
  // A macro such as CUDART_CB, which HIP does without. A test or a definition of it does no harm.
  if (row.hip.empty()) {
    const Directive* directive = view.lexed.directiveOf(name.token);
    if (!directive || (directive->keyword == "define" && name.token > directive->operands().begin))
      proposal.fix.push_back(removalOf(view.lexed, name.token));
    return proposal;
  }

  replaceWith(lastPartOfHipName(row));
  if (becomesTypedef(row))
    dropTagKeyword(view, name.token, proposal);
  else if (!isJudged && !hasOwnRule(row) && !loadsCompiledString(view, name) &&
           meetsDifference(view, name))
    warnOfDifference(name, name.fitsHip == true, proposal);
  if (!row.extra.empty())
    appendArguments(view, name, proposal);
  return proposal;
}

} // namespace

Edit removalOf(const LexedFile& file, size_t token) {
  const size_t end = file.source().text().find_first_not_of(" \t", file[token].end);
  return replacement(file[token].offset, std::min(end, file.source().text().size()), "");
}

std::string adviceFor(const Mapping& row) {
  if (row.note.empty())
    return std::string(generalAdvice(row));
  return sentence(row.note);
}

bool isVectorType(const Mapping& row) {
  return row.kind == NameKind::type && row.cuda == row.hip && row.cuda != "dim3" &&
         row.header == "cuda_runtime.h" && llvm::isDigit(row.cuda.back());
}

bool isCaseLabel(const LexedFile& file, const CudaName& name) {
  return name.row->kind == NameKind::constant && file.neighbour(name.token, -1).is("case") &&
         file.neighbour(name.token, 1).is(":") &&
         file.spelling({name.token - 1, name.token + 2}).find('/') == std::string_view::npos;
}

bool isPortable(const Mapping& row) {
  return row.status != MappingStatus::unsupported || findSupplied(row);
}

/// Where an earlier pass made a proposal at a name, even an empty one, that pass has judged the
/// use, and the table's general warning for the name is left out.
void renameNames(const TreeView&, FileView& view, Proposals& proposals) {
  std::set<Location> judged;
  for (const Proposals& earlier : {std::cref(view.facts.proposals), std::cref(proposals)})
    for (const Proposal& proposal : earlier)
      // One with a length is about an expression that merely starts there.
      if (proposal.length == 0)
        judged.insert(proposal.at);
  for (size_t index = 0; index < view.names.size(); ++index) {
    const CudaName& name = view.names[index];
    const Directive* directive = view.lexed.directiveOf(name.token);
    if ((directive && directive->isCondition() && isGuardMacro(name.row->cuda)) ||
        isSuppliedMember(view.lexed, name))
      continue;
    // One finding is enough for `nvcuda::wmma::fragment`: the last part has the best advice.
    const CudaName* next = index + 1 < view.names.size() ? &view.names[index + 1] : nullptr;
    if (!isPortable(*name.row) && next && next->token == name.token + 2 &&
        view.lexed[name.token + 1].is("::") && !isPortable(*next->row))
      continue;
    proposals.push_back(rename(view, name, judged.contains(view.locate(name.token))));
  }
}

} // namespace hipwright
