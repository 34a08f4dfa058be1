// Preloaded into a project's build. It starts hipwright in place of each compiler and linker,
// whatever path the build has for it. It may run between vfork and exec, so it allocates nothing.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// `hipwright exec` wants every compile, no link, and an nvcc where there is none.
#ifndef PORTS_SOURCES
#define PORTS_SOURCES 0
#endif

typedef int Exec(const char*, char* const*, char* const*);
typedef int Spawn(pid_t*, const char*, const posix_spawn_file_actions_t*, const posix_spawnattr_t*,
                  char* const*, char* const*);

static Exec *realExecve, *realExecvpe;
static Spawn *realSpawn, *realSpawnp;

__attribute__((constructor)) static void findRealFunctions(void) {
  realExecve = (Exec*)dlsym(RTLD_NEXT, "execve");
  realExecvpe = (Exec*)dlsym(RTLD_NEXT, "execvpe");
  realSpawn = (Spawn*)dlsym(RTLD_NEXT, "posix_spawn");
  realSpawnp = (Spawn*)dlsym(RTLD_NEXT, "posix_spawnp");
}

static const char* standInOf(char* const* environment) {
  static const char name[] = "HIPWRIGHT_STAND_IN=";
  for (; environment && *environment; ++environment)
    if (strncmp(*environment, name, sizeof name - 1) == 0)
      return *environment + sizeof name - 1;
  return NULL;
}

static int has(char* const* words, const char* word) {
  while (*words && strcmp(*words, word) != 0)
    ++words;
  return *words != NULL;
}

static int matches(const char* pattern, const char* name) {
  return fnmatch(pattern, name, FNM_EXTMATCH) == 0;
}

static const char* toolOf(const char* file, char* const* words) {
  const char* name = strrchr(file, '/') ? strrchr(file, '/') + 1 : file;
  if (strcmp(name, "nvcc") == 0)
    return "nvcc";
  if (matches("?(*-)@(ld|ld.bfd|ld.gold|ld.lld|ld.mold|mold)?(-[0-9]*)", name))
    return PORTS_SOURCES ? NULL : "linker";
  if (matches("?(amd)clang?(++)?(-[0-9]*)", name))
    return has(words, "-cc1") || has(words, "-cc1as") ? NULL : "clang";
  return matches("?(*-)@(gcc|g++|cc|c++)?(-[0-9]*)", name) && (PORTS_SOURCES || has(words, "-c"))
             ? "host"
             : NULL;
}

/// CMake must learn what the real tools are like.
static int isCMakesTrial(void) {
  char folder[PATH_MAX];
  return getcwd(folder, sizeof folder) &&
         matches("*/CMakeFiles/@(CMakeScratch|CMakeTmp|*/CompilerId)*", folder);
}

static int findProgram(const char* file, int searches, char* found) {
  if (strlen(file) >= PATH_MAX / 2)
    return 0;
  if (!searches || strchr(file, '/'))
    return access(strcpy(found, file), X_OK) == 0 || (PORTS_SOURCES && matches("*/nvcc", file));
  for (const char* folder = getenv("PATH"); folder && *folder; folder += *folder == ':') {
    const size_t length = strcspn(folder, ":");
    if (length > 0 && length < PATH_MAX / 2 - 1) {
      strcpy(stpcpy(mempcpy(found, folder, length), "/"), file);
      if (access(found, X_OK) == 0)
        return 1;
    }
    folder += length;
  }
  return 0;
}

struct Start {
  int searches;
  int spawns;
  pid_t* process;
  const posix_spawn_file_actions_t* actions;
  const posix_spawnattr_t* attributes;
};

static int reallyStart(struct Start how, const char* file, char* const* words,
                       char* const* environment) {
  if (!realSpawnp)
    findRealFunctions();
  if (how.spawns)
    return (how.searches ? realSpawnp : realSpawn)(how.process, file, how.actions, how.attributes,
                                                   words, environment);
  return (how.searches ? realExecvpe : realExecve)(file, words, environment);
}

static int start(struct Start how, const char* file, char* const* words, char* const* environment) {
  const char* standIn = standInOf(environment);
  const char* tool = standIn && words && words[0] ? toolOf(file, words) : NULL;
  char real[PATH_MAX];
  if (!tool || isCMakesTrial() || !findProgram(file, how.searches, real))
    return reallyStart(how, file, words, environment);

  size_t count = 0;
  while (words[count])
    ++count;
  const char* redirected[count + 4];
  memcpy(redirected, (const char*[]){standIn, "--stand-in", tool, real}, 4 * sizeof(char*));
  memcpy(redirected + 4, words + 1, count * sizeof(char*));
  return reallyStart(how, standIn, (char* const*)redirected, environment);
}

int execve(const char* file, char* const words[], char* const environment[]) {
  return start((struct Start){0}, file, words, environment);
}

int execv(const char* file, char* const words[]) {
  return start((struct Start){0}, file, words, environ);
}

int execvpe(const char* file, char* const words[], char* const environment[]) {
  return start((struct Start){.searches = 1}, file, words, environment);
}

int execvp(const char* file, char* const words[]) {
  return start((struct Start){.searches = 1}, file, words, environ);
}

int posix_spawn(pid_t* process, const char* file, const posix_spawn_file_actions_t* actions,
                const posix_spawnattr_t* attributes, char* const words[],
                char* const environment[]) {
  return start((struct Start){0, 1, process, actions, attributes}, file, words, environment);
}

int posix_spawnp(pid_t* process, const char* file, const posix_spawn_file_actions_t* actions,
                 const posix_spawnattr_t* attributes, char* const words[],
                 char* const environment[]) {
  return start((struct Start){1, 1, process, actions, attributes}, file, words, environment);
}

#if PORTS_SOURCES
// Make, and a shell's tests, look for a program before they start it.
static const char* orStandIn(const char* file) {
  const char* standIn = standInOf(environ);
  return standIn && matches("/*/bin/nvcc", file) ? standIn : file;
}

int eaccess(const char* file, int mode) {
  return faccessat(AT_FDCWD, orStandIn(file), mode, AT_EACCESS);
}

int stat(const char* file, struct stat* facts) {
  return fstatat(AT_FDCWD, orStandIn(file), facts, 0);
}
#endif
