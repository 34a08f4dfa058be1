// NVRTC's calls on top of hipRTC, with NVRTC's types, options and log. For C and C++ alike.
// Written by hipwright (MIT licence).
//
// Supplies: nvrtcCreateProgram nvrtcCompileProgram nvrtcGetProgramLog nvrtcGetProgramLogSize
#ifndef HIPWRIGHT_SUPPORT_RUN_TIME_COMPILER_H
#define HIPWRIGHT_SUPPORT_RUN_TIME_COMPILER_H

#include "runtime_api.h"

#ifdef __HIP_PLATFORM_AMD__

#include <hip/hiprtc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct hipwrightRtcOption {
  const char* name;
  const char* shortName;
  /// Null if it takes none, "" for any, or the one that this row is for.
  const char* value;
  /// Clang's options, with spaces between them. A final * stands for the value.
  const char* translation;
} hipwrightRtcOption;

// The first row that fits is used. An option with no row goes to hipRTC as it is.
static inline const hipwrightRtcOption* hipwrightRtcOptions(void) {
  static const hipwrightRtcOption options[] = {
      {"--define-macro", "-D", "", "-D*"},
      {"--undefine-macro", "-U", "", "-U*"},
      {"--include-path", "-I", "", "-I*"},
      {"--pre-include", "-include", "", "-include *"},
      {"--std", "-std", "", "-std=*"},
      {"--fmad", "-fmad", "false", "-ffp-contract=off"},
      {"--fmad", "-fmad", "true", ""},
      {"--ftz", "-ftz", "true", "-fgpu-flush-denormals-to-zero"},
      {"--ftz", "-ftz", "false", "-fno-gpu-flush-denormals-to-zero"},
      {"--prec-div", "-prec-div", "true", "-fhip-fp32-correctly-rounded-divide-sqrt"},
      {"--prec-div", "-prec-div", "false", ""},
      {"--prec-sqrt", "-prec-sqrt", "true", "-fhip-fp32-correctly-rounded-divide-sqrt"},
      {"--prec-sqrt", "-prec-sqrt", "false", ""},
      {"--use_fast_math", "-use_fast_math", NULL,
       "-fgpu-flush-denormals-to-zero -fno-hip-fp32-correctly-rounded-divide-sqrt "
       "-fgpu-approx-transcendentals"},
      {"--device-debug", "-G", NULL, "-g"},
      {"--generate-line-info", "-lineinfo", NULL, "-gline-tables-only"},
      {"--disable-warnings", "-w", NULL, "-w"},
      // With -fgpu-rdc hipRTC gives bitcode and no code, which suits only those who ask for LTO IR.
      {"--dlink-time-opt", "-dlto", NULL, "-fgpu-rdc"},
      {"--relocatable-device-code", "-rdc", "", ""},
      {"--device-c", "-dc", NULL, ""},
      {"--device-w", "-dw", NULL, ""},
      // hipRTC compiles for the current device.
      {"--gpu-architecture", "-arch", "", ""},
      // A source that needs this one fails to compile.
      {"--device-as-default-execution-space", "-default-device", NULL, ""},
      // These change no result.
      {"--brief-diagnostics", "-brief-diag", "", ""},
      {"--builtin-initializer-list", "-builtin-initializer-list", "", ""},
      {"--builtin-move-forward", "-builtin-move-forward", "", ""},
      {"--device-int128", "-device-int128", NULL, ""},
      {"--diag-error", "-diag-error", "", ""},
      {"--diag-suppress", "-diag-suppress", "", ""},
      {"--diag-warn", "-diag-warn", "", ""},
      {"--display-error-number", "-err-no", NULL, ""},
      {"--dopt", "-dopt", "", ""},
      {"--extensible-whole-program", "-ewp", NULL, ""},
      {"--extra-device-vectorization", "-extra-device-vectorization", NULL, ""},
      {"--gen-opt-lto", "-gen-opt-lto", NULL, ""},
      {"--jump-table-density", "-jtd", "", ""},
      {"--maxrregcount", "-maxrregcount", "", ""},
      {"--minimal", "-minimal", NULL, ""},
      {"--modify-stack-limit", "-modify-stack-limit", "", ""},
      {"--no-cache", "-no-cache", NULL, ""},
      {"--no-display-error-number", "-no-err-no", NULL, ""},
      {"--Ofast-compile", "-Ofc", "", ""},
      {"--optimization-info", "-opt-info", "", ""},
      {"--pch", "-pch", NULL, ""},
      {"--ptxas-options", "-Xptxas", "", ""},
      {"--restrict", "-restrict", NULL, ""},
      {"--split-compile", "-split-compile", "", ""},
      {"--Wno-deprecated-gpu-targets", "-Wno-deprecated-gpu-targets", NULL, ""},
      {NULL, NULL, NULL, NULL}};
  return options;
}

/// How many of the `left` strings at `given` spell the option: 0, 1, or 2 with its value apart.
static inline int hipwrightMatchRtcOption(const hipwrightRtcOption* option,
                                          const char* const* given, int left, const char** value) {
  const char* text = given[0] + strspn(given[0], " ");
  const size_t length = strcspn(text, "= ");
  const char* name = text[0] == '-' && text[1] == '-' ? option->name : option->shortName;
  if (strlen(name) != length || strncmp(text, name, length) != 0)
    return 0;
  *value = text + length + strspn(text + length, "= ");
  if (!option->value)
    return **value == '\0';
  const int isApart = text[length] == '\0' && left > 1;
  if (isApart)
    *value = given[1];
  return !*option->value || strcmp(*value, option->value) == 0 ? 1 + isApart : 0;
}

// NVRTC looks for headers in the folder of the program's name too, and hipRTC does not. This is the
// option for that, for the program that the thread made last.
typedef struct hipwrightRtcFolder {
  hiprtcProgram program;
  char option[1024];
} hipwrightRtcFolder;

static inline hipwrightRtcFolder* hipwrightLastRtcFolder(void) {
  static __thread hipwrightRtcFolder folder;
  return &folder;
}

static inline hiprtcResult nvrtcCompileProgram(hiprtcProgram program, int count,
                                               const char* const* given) {
  if (count < 0 || (count > 0 && !given))
    return HIPRTC_ERROR_INVALID_INPUT;
  // No translation has more than three options, or 128 characters beside its value.
  size_t bytes = 0;
  for (int index = 0; index < count; ++index) {
    if (!given[index])
      return HIPRTC_ERROR_INVALID_INPUT;
    bytes += strlen(given[index]) + 128;
  }
  const size_t most = 3 * (size_t)count + 4;
  const char** options = (const char**)malloc(most * sizeof(char*) + bytes);
  if (!options)
    return HIPRTC_ERROR_OUT_OF_MEMORY;
  char* text = (char*)(options + most);
  int made = 0;
  options[made++] = "-std=c++17"; // NVRTC's default.
  // NVRTC lets a kernel read memory as another type, and convert a float that does not fit.
  options[made++] = "-fno-strict-aliasing";
  options[made++] = "-fno-strict-float-cast-overflow";
  if (program && hipwrightLastRtcFolder()->program == program)
    options[made++] = hipwrightLastRtcFolder()->option;
  for (int index = 0, used = 0; index < count; index += used) {
    const char* value = NULL;
    const hipwrightRtcOption* option = hipwrightRtcOptions();
    while (option->name &&
           !(used = hipwrightMatchRtcOption(option, given + index, count - index, &value)))
      ++option;
    if (!option->name) {
      options[made++] = given[index];
      used = 1;
      continue;
    }
    for (const char* rest = option->translation; *rest; rest += strspn(rest, "* ")) {
      const size_t length = strcspn(rest, "* ");
      options[made++] = (const char*)memcpy(text, rest, length);
      rest += length;
      strcpy(text + length, *rest == '*' ? value : "");
      text += strlen(text) + 1;
      if (strcmp(rest, " *") == 0)
        options[made++] = value;
    }
  }
  const hiprtcResult result = hiprtcCompileProgram(program, made, options);
  free((void*)options);
  return result;
}

// hipRTC refuses an empty header, which programs give NVRTC to blank out one of the system's.
static inline hiprtcResult nvrtcCreateProgram(hiprtcProgram* program, const char* source,
                                              const char* name, int count,
                                              const char* const* headers,
                                              const char* const* headerNames) {
  const char** texts = NULL;
  if (count > 0 && headers) {
    if (!(texts = (const char**)malloc((size_t)count * sizeof(char*))))
      return HIPRTC_ERROR_OUT_OF_MEMORY;
    for (int index = 0; index < count; ++index)
      texts[index] = headers[index] && !*headers[index] ? "\n" : headers[index];
  }
  const hiprtcResult result =
      hiprtcCreateProgram(program, source, name, count, texts, (const char**)headerNames);
  free((void*)texts);
  if (result == HIPRTC_SUCCESS) {
    hipwrightRtcFolder* folder = hipwrightLastRtcFolder();
    const char* slash = name ? strrchr(name, '/') : NULL;
    folder->program = *program;
    snprintf(folder->option, sizeof folder->option, "-I%.*s", slash ? (int)(slash - name) + 1 : 1,
             slash ? name : ".");
  }
  return result;
}

// NVRTC's log ends in a zero, which its size counts.
static inline hiprtcResult nvrtcGetProgramLogSize(hiprtcProgram program, size_t* size) {
  const hiprtcResult result = hiprtcGetProgramLogSize(program, size);
  if (result == HIPRTC_SUCCESS)
    ++*size;
  return result;
}

static inline hiprtcResult nvrtcGetProgramLog(hiprtcProgram program, char* log) {
  size_t size = 0;
  hiprtcResult result = hiprtcGetProgramLogSize(program, &size);
  if (result == HIPRTC_SUCCESS && (result = hiprtcGetProgramLog(program, log)) == HIPRTC_SUCCESS)
    log[size] = '\0';
  return result;
}

#endif
#endif
