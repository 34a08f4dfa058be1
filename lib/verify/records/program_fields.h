// How records and jobs store a program and a target.
#pragma once

#include "core/finding.h"
#include "verify/programs/program.h"
#include "verify/records/json_fields.h"
#include "verify/targets/target.h"

namespace hipwright::verify::stored {

struct StoredTarget {
  std::string name;
  bool isPortOnNvidia = false;

  static StoredTarget of(const Target& target) { return {target.name(), target.isPortOnNvidia}; }
  Target target() const {
    Target parsed = parseTarget(name);
    parsed.isPortOnNvidia = isPortOnNvidia && parsed.vendor == Vendor::nvidia;
    return parsed;
  }
};

template <>
struct Fields<StoredTarget> {
  static void visit(auto& target, auto field) {
    field("name", target.name);
    field("portOnNvidia", target.isPortOnNvidia);
  }
};

template <>
struct Names<Precision> {
  static constexpr std::array list = {"half", "bfloat16", "float", "double"};
};

template <>
struct Fields<ElementType> {
  static void visit(auto& type, auto field) {
    field("precision", type.precision);
    if constexpr (!std::is_const_v<std::remove_reference_t<decltype(type)>>)
      type = ElementType::floating(required(type.precision, "precision"));
  }
};

template <>
struct Fields<OutputFile> {
  static void visit(auto& file, auto field) {
    field("path", file.path);
    field("type", file.type);
  }
};

template <>
struct Fields<SideCommands> {
  static void visit(auto& commands, auto field) {
    field("original", commands.original);
    field("port", commands.portOnAmd);
    field("portOnNvidia", commands.portOnNvidia);
  }
};

template <>
struct Fields<Settings> {
  static void visit(auto& settings, auto field) {
    field("sources", settings.sources);
    field("flags", settings.flags);
    field("hipFlags", settings.hipFlags);
    field("lockstep", settings.lockstep);
    field("build", settings.build);
    field("run", settings.run);
    field("arguments", settings.arguments);
    field("input", settings.input);
    field("files", settings.files);
    field("runsOnCpu", settings.runsOnCpu);
    field("expectKernels", settings.expectsKernels);
    field("timeLimit", settings.limits.seconds);
    field("memoryLimit", settings.limits.memoryBytes);
    field("outputLimit", settings.limits.outputBytes);
    field("exitStatus", settings.exitStatus);
    field("expected", settings.expected);
    field("outputs", settings.outputs);
    field("absolute", settings.text.tolerance.absolute);
    field("relative", settings.text.tolerance.relative);
    field("ulp", settings.text.tolerance.ulp);
    field("printed", settings.text.tolerance.printed);
    field("ignore", settings.text.ignore);
    field("unordered", settings.text.unordered);
    field("compareMemory", settings.compareMemory);
  }
};

template <>
struct Names<Severity> {
  static constexpr std::array list = {"note", "warning", "error"};
};

template <>
struct Fields<Finding> {
  static void visit(auto& finding, auto field) {
    field("rule", finding.rule);
    field("severity", finding.severity);
    field("path", finding.path);
    field("line", finding.line);
    field("column", finding.column);
    field("message", finding.message);
    field("advice", finding.advice);
    field("source", finding.sourceLine);
  }
};

/// Its `folder` is the machine's own, and is left out.
template <>
struct Fields<Program> {
  static void visit(auto& program, auto field) {
    field("name", program.name);
    field("folder", program.shownFolder);
    field("ownsFolder", program.ownsFolder);
    field("settings", program.settings);
  }
};

} // namespace hipwright::verify::stored
