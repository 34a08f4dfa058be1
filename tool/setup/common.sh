# shellcheck shell=bash
# Set-up shared by tool/run, test/run and .ci/run. Everything here talks on standard error.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
build=$root/build
cache=${XDG_CACHE_HOME:-$HOME/.cache}/hipwright

say() { echo "hipwright: $*" >&2; }
die() {
  say "$@"
  exit 2
}

is_debian_12() { grep -qsx 'ID=debian' /etc/os-release && grep -qsx 'VERSION_ID="12"' /etc/os-release; }

has_apt() { command -v apt-get >/dev/null && command -v dpkg-query >/dev/null; }

as_root() {
  if ((EUID == 0)); then
    "$@"
  elif command -v sudo >/dev/null; then
    sudo "$@"
  else
    die "run this as root, then try again: $*"
  fi
}

# install_packages PACKAGE...: with apt, installs those that are missing.
install_packages() {
  local package missing=()
  for package; do
    [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  say "installing with apt-get: ${missing[*]}"
  as_root apt-get update -qq >&2 || say "some package lists could not be refreshed; trying anyway"
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2 ||
    die "could not install: ${missing[*]}"
}

# need_programs WHAT PROGRAM...: on other systems, says what to install if a program is missing.
need_programs() {
  local what=$1 program
  shift
  for program; do
    command -v "$program" >/dev/null || die "$program is not on PATH. Install $what, then try again."
  done
}

build_packages=(cmake ninja-build ccache g++ clang-22 lld-22 llvm-22-dev libclang-22-dev
  libclang-cpp22-dev libzstd-dev zlib1g-dev libfmt-dev libcli11-dev libtree-sitter-dev)
build_needs="CMake 3.25 or later, Ninja, a C++20 compiler, LLVM and Clang 22 with their development
files, fmt 9 or later, CLI11 2 and tree-sitter (Debian and Ubuntu: ${build_packages[*]})"

# Debian has no package of tree-sitter's grammar for Python. Later releases need a newer tree-sitter.
set_up_grammar() (
  local folder=$cache/tree-sitter-python work
  [[ -f $folder/src/parser.c ]] && return
  if is_debian_12 && ! command -v npm >/dev/null; then install_packages npm; fi
  need_programs "npm, which fetches tree-sitter's grammar for Python" npm
  say "unpacking tree-sitter's grammar for Python into $folder"
  mkdir -p "$cache"
  work=$(mktemp -d "$folder.XXXXXX")
  trap 'rm -rf "$work"' EXIT
  cd "$work" || exit
  npm pack --silent tree-sitter-python@0.23.6 >/dev/null || die "npm could not fetch tree-sitter-python"
  sha256sum --quiet -c >&2 <<<"aab5b860d93dbf84b37fed532f7dacc0468ede5387d0c74911d68f964287662a  tree-sitter-python-0.23.6.tgz" ||
    die "tree-sitter-python 0.23.6 is not the package that it should be"
  tar xzf tree-sitter-python-0.23.6.tgz package/src package/LICENSE
  rm -rf "$folder"
  mv package "$folder"
)

set_up_compiler() {
  if is_debian_12; then
    install_packages "${build_packages[@]}"
  else
    need_programs "$build_needs" cmake ninja
  fi
  set_up_grammar
}

# configure [CMAKE_ARGUMENT...]: prints CMake's output only if it fails.
configure() {
  local output first_time=()
  if [[ ! -f $build/CMakeCache.txt ]]; then
    first_time=(-G Ninja)
    if [[ -z ${CXX:-} ]] && command -v clang++-22 >/dev/null; then
      first_time+=(-DCMAKE_C_COMPILER=clang-22 -DCMAKE_CXX_COMPILER=clang++-22)
      command -v ld.lld-22 >/dev/null && first_time+=(-DCMAKE_EXE_LINKER_FLAGS=-fuse-ld=lld-22)
    fi
    command -v ccache >/dev/null && first_time+=(-DCMAKE_CXX_COMPILER_LAUNCHER=ccache)
  fi
  output=$(cmake -S "$root" -B "$build" "${first_time[@]}" "$@" 2>&1) ||
    die "$output"$'\n\n'"CMake failed. The build needs $build_needs."
}

# compile [TARGET...]: silent when there is nothing to do.
compile() {
  # Paths relative to the checkout let all checkouts share one compiler cache. ccache takes
  # precompiled headers only with this sloppiness.
  CCACHE_BASEDIR=$root CCACHE_DEPEND=1 CCACHE_SLOPPINESS=pch_defines,time_macros \
    ninja -C "$build" -j "$(nproc)" "$@" |
    sed -u -e '/^ninja: Entering directory/d' -e '/^ninja: no work to do/d' \
      -e '/Re-checking globbed directories/d' >&2 || die "the build failed"
}
