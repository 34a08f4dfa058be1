# shellcheck shell=sh
# eval "$(sh environment.sh)" lets a build that runs nvcc compile this tree: for AMD where there is
# ROCm, or as HIP_PLATFORM says. Given a variable's name, it prints only that one's value.
# hipwright wrote this file; it is yours to keep, change and distribute.
set -eu
support=$(cd "$(dirname "$0")" && pwd)
wanted=${1-}

quoted() { printf "'%s'" "$(printf %s "$1" | sed "s/'/'\\\\''/g")"; }

give() {
  case $wanted in
  '') echo "export $1=$(quoted "$2")" ;;
  "$1") printf '%s\n' "$2" && exit ;;
  esac
}

# Writes standard input to a file that another build may be reading.
put() { cat >"$1.$$" && chmod +x "$1.$$" && mv "$1.$$" "$1"; }

rocm=${ROCM_PATH:-/opt/rocm}
[ -d "$rocm" ] || rocm=/usr
platform=nvidia
if [ -n "${HIPCC-}${HIP_ARCHITECTURES-}" ] || [ -x "$rocm/bin/hipcc" ] || command -v hipcc >/dev/null; then
  platform=amd
fi

case ${HIP_PLATFORM:-$platform} in
nvidia)
  give CPATH "$support/nvidia${CPATH:+:$CPATH}"
  ;;
amd)
  # It has the layout of NVIDIA's toolkit, and leads to ROCm.
  toolkit=${XDG_CACHE_HOME:-$HOME/.cache}/hipwright-toolkits/$(echo "$support $rocm" | cksum | tr ' ' -)
  if [ ! -x "$toolkit/bin/nvcc" ]; then
    mkdir -p "$toolkit/bin" "$toolkit/lib64"
    ln -sfn lib64 "$toolkit/lib"
    ln -sfn "$rocm/include" "$toolkit/include"
    while read -r cuda hip; do
      echo "INPUT(-l${hip:-c})" | put "$toolkit/lib64/lib$cuda.so"
    done <<LIBRARIES
@LIBRARIES@
LIBRARIES
    printf '#!/bin/sh\nexec bash %s "$@"\n' "$(quoted "$support/nvcc.sh")" | put "$toolkit/bin/nvcc"
  fi
  for name in HIPWRIGHT_TOOLKIT CUDA_HOME CUDA_PATH; do give $name "$toolkit"; done
  give PATH "$toolkit/bin:$PATH:$rocm/bin"
  give LIBRARY_PATH "$toolkit/lib64:$rocm/lib${LIBRARY_PATH:+:$LIBRARY_PATH}"
  [ "$rocm" = /usr ] || give CPATH "$rocm/include${CPATH:+:$CPATH}"
  ;;
*)
  echo "HIP_PLATFORM must be amd or nvidia" >&2
  echo "exit 2"
  exit 2
  ;;
esac
[ -z "$wanted" ] || printenv "$wanted" || true
