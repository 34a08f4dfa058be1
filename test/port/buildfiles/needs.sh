# shellcheck shell=bash disable=SC2154 # test/run defines cache.
# The build tools, and AMD's own hipcc with the newer C library that it needs. CMake's HIP language links
# Clang's run-time library.
if is_debian_12; then
  install_packages make autoconf automake binutils meson libclang-rt-22-dev
  [[ -x $cache/hipcc/bin/hipcc ]] ||
    unpack_debian sid "$cache/hipcc" 'hipcc|libc6|libstdc\+\+6|libgcc-s1'
fi
