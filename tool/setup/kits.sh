# shellcheck shell=bash disable=SC2154 # common.sh defines cache.
# Gets the kits that Debian 12 does not package. They are unpacked into the user's cache, where
# hipwright looks for them last; nothing is installed. Source common.sh first.

# unpack_debian SUITE FOLDER PATTERN: unpacks /usr of the packages whose names match into FOLDER.
unpack_debian() (
  local suite=$1 folder=$2 pattern=$3 archive work deb apt packages
  find_archive() {
    # shellcheck disable=SC2016 # apt expands these fields itself.
    apt-get indextargets --format '$(LABEL)|$(REPO_URI)' |
      awk -F'|' '$1 == "Debian" && !seen++ {print $2}'
  }
  [[ -n $(find_archive) ]] || as_root apt-get update -qq >&2
  archive=$(find_archive)
  [[ -n $archive ]] || die "apt knows no Debian archive; check its sources and run apt-get update"

  mkdir -p "$(dirname "$folder")"
  work=$(mktemp -d "$folder.XXXXXX")
  trap 'rm -rf "$work"' EXIT
  mkdir -p "$work"/{lists/partial,cache/archives/partial,debs,none}
  touch "$work/status"
  echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $archive $suite main" \
    >"$work/sources.list"
  apt=(-qq -o "Dir::Etc::SourceList=$work/sources.list" -o "Dir::Etc::SourceParts=$work/none"
    -o "Dir::State::Lists=$work/lists" -o "Dir::State::status=$work/status"
    -o "Dir::Cache=$work/cache" -o "APT::Sandbox::User=$(id -un)")
  apt-get "${apt[@]}" update >&2 || die "could not read the package list of Debian $suite"
  mapfile -t packages < <(apt-cache "${apt[@]}" pkgnames | grep -Ex "$pattern")
  ((${#packages[@]})) || die "Debian $suite has no package that matches $pattern"
  (cd "$work/debs" && apt-get "${apt[@]}" download "${packages[@]}" >&2) ||
    die "could not download: ${packages[*]}"
  for deb in "$work"/debs/*.deb; do dpkg-deb -x "$deb" "$work/root"; done
  ls "$work/debs" >"$work/root/usr/packages.txt"
  rm -rf "$folder"
  mv "$work/root/usr" "$folder"
)

# The same places, in the same order, as findRocm() in lib/toolkit/installed.
has_rocm() {
  local prefix beside_hipconfig=
  command -v hipconfig >/dev/null && beside_hipconfig=$(dirname "$(realpath "$(command -v hipconfig)")")/..
  for prefix in "${ROCM_PATH:-}" "${HIP_PATH:-}" "$beside_hipconfig" /opt/rocm /usr; do
    grep -qsE 'define HIP_VERSION_MAJOR ([6-9]|[1-9][0-9])$' "$prefix/include/hip/hip_version.h" && return
  done
  [[ -e $cache/rocm/amdgcn/bitcode/ocml.bc && -d $cache/rocm/include/amd_smi ]]
}

# unpack_rocm SUITE FOLDER: headers, device bitcode, libraries to link against, and hipify-perl.
unpack_rocm() {
  local headers='lib(amdhip64|hip(blas|blas-common|blaslt|fft|rand|sparse|solver|cub)|roc(rand|blas|sparse|solver|prim|thrust|tx)|rccl|miopen|amd-smi)-dev'
  local libraries='libamdhip64-[0-9]+|libhip(blas|fft|rand|sparse|solver|rtc)[0-9]+|libroctx64-[0-9]+|libamd-smi[0-9]+'
  local ocml
  unpack_debian "$1" "$2" "$headers|$libraries|rocm-device-libs-[0-9]+|hipify-perl"
  ocml=$(find "$2/lib" -name ocml.bc | sort | tail -n 1)
  mkdir -p "$2/amdgcn"
  [[ -z $ocml ]] || ln -sfnr "$(dirname "$ocml")" "$2/amdgcn/bitcode"
}

set_up_rocm() {
  # Clang needs its offload tools to make objects for AMD GPUs.
  if is_debian_12; then install_packages clang-tools-22; fi
  has_rocm && return
  is_debian_12 || {
    set_up_hip_alone
    return
  }
  say "unpacking ROCm's headers and libraries from Debian sid into $cache/rocm (90 MB)"
  unpack_rocm sid "$cache/rocm"
}

# conda-forge has HIP, and none of ROCm's libraries.
set_up_hip_alone() {
  local whole="ROCm 6.4 or later with its HIP libraries (AMD's package rocm-hip-sdk)"
  if [[ ! -e $cache/rocm/amdgcn/bitcode/ocml.bc ]]; then
    unpack_conda "$cache/rocm" hip-runtime-amd=6.3.3 ||
      die "ROCm was not found. Install $whole, or set ROCM_PATH, or put micromamba on PATH."
    [[ -e $cache/rocm/amdgcn ]] || ln -s lib/amdgcn "$cache/rocm/amdgcn"
  fi
  say "programs that use cuBLAS, Thrust or NVIDIA's other libraries need $whole."
}

# The same places as findClang() in lib/toolkit/installed.
set_up_clang() {
  local packages=(clang-22 lld-22 clang-tools-22 libclang-rt-22-dev)
  if has_apt; then install_packages g++; else need_programs "GCC's C++ compiler" g++; fi
  if is_debian_12 || { has_apt && apt-cache show "${packages[@]}" >/dev/null 2>&1; }; then
    install_packages "${packages[@]}"
  elif ! command -v clang++-22 >/dev/null && [[ ! -x $cache/clang/bin/clang++-22 ]]; then
    unpack_conda "$cache/clang" 'clang-22=22' lld=22 compiler-rt22 llvm-tools=22 ||
      die "Clang 22 was not found. Install it with LLD 22, or put micromamba on PATH."
    ln -sf clang-22 "$cache/clang/bin/clang++-22"
  fi
}

has_cuda() {
  local prefix
  command -v nvcc >/dev/null && return
  for prefix in "${CUDA_PATH:-}" "${CUDA_HOME:-}" /usr/local/cuda "$cache/cuda"; do
    [[ -n $prefix && -x $prefix/bin/nvcc ]] && return
  done
  return 1
}

# unpack_conda FOLDER PACKAGE...: unpacks conda-forge's packages. It fails without micromamba.
unpack_conda() {
  local folder=$1
  shift
  command -v micromamba >/dev/null || return
  say "unpacking $1 from conda-forge into $folder"
  rm -rf "$folder"
  micromamba create -q -y -p "$folder" --override-channels -c conda-forge "$@" >&2 && return
  rm -rf "$folder"
  return 1
}

# Without a toolkit hipwright still ports, so its absence is a notice and not a failure.
set_up_cuda() {
  has_cuda && return
  unpack_conda "$cache/cuda" cuda-version=13.0 cuda-nvcc-impl cuda-cudart-dev cuda-cudart-static \
    cuda-driver-dev cuda-cccl cuda-nvtx-dev cuda-nvrtc-dev cuda-profiler-api libcublas-dev \
    libcufft-dev libcusparse-dev libcusolver-dev libcurand-dev nccl && return
  say "no CUDA toolkit was found, so whatever needs nvcc is skipped. Install NVIDIA's" \
    "cuda-toolkit-13-0, or set CUDA_PATH, or put micromamba on PATH to have it fetched."
}

set_up_catch2() {
  [[ -d $cache/catch2/include/catch2 || -f /usr/include/catch2/catch_all.hpp ]] && return
  is_debian_12 || return 0 # CMake looks further, and says what is missing.
  say "unpacking Catch2 3 from Debian's backports into $cache/catch2"
  unpack_debian bookworm-backports "$cache/catch2" libcatch2-dev
}

# The executor's cuBLAS and cuSOLVER, and their HIP counterparts, load these when first called.
set_up_blas() {
  local libraries
  libraries=$(PATH=$PATH:/sbin ldconfig -p 2>/dev/null) || true
  if [[ $libraries == *libopenblas.so.0* ]]; then
    return
  elif has_apt; then
    install_packages libopenblas0-serial
  elif [[ $libraries != *liblapack.so.3* ]]; then
    say "programs that call cuBLAS or cuSOLVER cannot run on the CPU until OpenBLAS is installed."
  fi
}

# Its cuFFT and hipFFT are compiled with these headers.
set_up_fft() {
  if has_apt; then
    install_packages libkissfft-dev
  elif [[ ! -d /usr/include/kissfft && ! -d /usr/local/include/kissfft ]]; then
    say "programs that call cuFFT cannot run on the CPU until KissFFT's headers are installed."
  fi
}
