# shellcheck shell=bash
# Takes what nvcc takes, and compiles for the AMD GPUs in HIP_ARCHITECTURES, or else for those in the
# machine. The sources must have been ported. hipwright wrote this file; it is yours to keep, change
# and distribute.
set -euf -o pipefail

# Each row has nvcc's names, what they take, patterns for the value, an action and Clang's flags.
mapfile -t rows <<'FLAGS'
@FLAGS@
FLAGS
declare -A libraries=()
while read -r cuda hip; do libraries[$cuda]=$hip; done <<'LIBRARIES'
@LIBRARIES@
LIBRARIES
declare -A switches=()
while read -r cuda hip; do switches[$cuda]=$hip; done <<'SWITCHES'
@SWITCHES@
SWITCHES

flags=() inputs=() links=() language='' output='' links_device_code='' is_archive=''

fits() {
  local pattern
  for pattern in $2; do
    # shellcheck disable=SC2254 # It is a pattern.
    case $1 in $pattern) return ;; esac
  done
  [[ -z $2 ]]
}

# look_up WORD NEXT: sets name, value, takes, action and hip, and used to the number of words.
look_up() {
  local row names when
  for row in "${rows[@]}"; do
    IFS='|' read -r names takes when action hip <<<"$row"
    name=${1%%=*} value='' used=1
    if [[ " $names " == *" $name "* && $1 == *=* && -n $takes ]]; then
      value=${1#*=}
    elif [[ " $names " == *" $1 "* ]]; then
      [[ -z $takes ]] || value=$2 used=2
    elif [[ $takes == joined* && $1 == "${names##* }"* && -z ${exact-} ]]; then
      name=${names##* } value=${1#"$name"}
    else
      continue
    fi
    fits "$value" "$when" && return
  done
  return 1
}

add() {
  local word
  case $name in
  -l | --library) [[ -z ${libraries[$1]-$1} ]] || links+=("-l${libraries[$1]-$1}") ;;
  -x | --x) language=${1/#cu/hip} ;;
  -o | --output-file) output=$1 ;;
  -lib | --lib) is_archive=1 ;;
  -Xlinker | --linker-options) links+=(-Xlinker "$1") ;;
  *)
    for word in $hip; do
      word=${word//'{name}'/"$name"}
      flags+=("${word//'{}'/"$1"}")
    done
    if [[ $hip == -[DU]'{}' && -n ${switches[${1%%=*}]-} ]]; then
      flags+=("${hip::2}${switches[${1%%=*}]}${1#"${1%%=*}"}")
    fi
    ;;
  esac
}

read_words() {
  local name value takes action hip used item items
  while (($#)); do
    if [[ $1 != -* ]]; then
      inputs+=("$1") used=1
    elif ! exact=1 look_up "$1" "${2-}" && ! look_up "$1" "${2-}"; then
      if [[ $1 == -Wl,* ]]; then links+=("$1"); else flags+=("${1/#-arch=gfx/--offload-arch=gfx}"); fi
      used=1
    elif [[ $1 == -dlink || $1 == --device-link ]]; then
      links_device_code=1
    elif [[ $action == report ]]; then
      echo "nvcc: error: AMD's compiler has nothing for '$1'" >&2
      exit 1
    elif [[ $action == host ]]; then
      IFS=', ' read -ra items <<<"${value//\"/}"
      read_words "${items[@]}"
    elif [[ $hip == '@{}' ]]; then
      mapfile -t items < <(xargs -r printf '%s\n' <"$value")
      read_words "${items[@]}"
    elif [[ $takes == *list && $value != *[\\\"]* ]]; then
      IFS=, read -ra items <<<"$value"
      for item in "${items[@]}"; do add "$item"; done
    else
      add "${value//\\,/,}"
    fi
    shift $((used < $# ? used : $#))
  done
}

if [[ " $* " == *" --version "* && " $* " != *" -Xlinker --version "* || " $* " == *" -V "* ]]; then
  echo "Cuda compilation tools, release @RELEASE@, V@RELEASE@.0 (hipwright's nvcc for AMD)"
  exit
fi
read_words "$@"
hipcc=${HIPCC:-hipcc}

# HIP links device code in the final link.
[[ -z $links_device_code ]] || exec "$hipcc" -x c -c /dev/null -o "${output:-a_dlink.o}"

words=() languages=''
for input in "${inputs[@]}"; do
  case $input in
  *.o | *.obj | *.a | *.so | *.so.*) own=none ;;
  *.c) own=${language:-c} ;;
  *.cpp | *.cc | *.cxx) own=${language:-c++} ;;
  *) own=${language:-hip} ;;
  esac
  # hipcc leaves the GPUs out unless the last -x that it knows is hip.
  words+=(-x hip "--language=$own" "$input")
  languages+=" $own "
  if [[ $own == none ]] && grep -qaE '__CLANG_OFFLOAD_BUNDLE__hip-amdgcn|\.llvm\.offloading' "$input"; then
    flags+=(-fgpu-rdc)
  fi
done
[[ $languages != ' c ' ]] || flags+=(-std=gnu17)
[[ -z $is_archive ]] || flags+=(--emit-static-lib)
[[ -z $output ]] || flags+=(-o "$output")
for gpu in ${HIP_ARCHITECTURES-}; do flags+=("--offload-arch=$gpu"); done
# nvcc lets device code read memory as another type, and convert a float that does not fit.
exec "$hipcc" -fPIC -D__HIP_PLATFORM_AMD__ -Xarch_device -fno-strict-aliasing \
  -Xarch_device -fno-strict-float-cast-overflow \
  -Wno-unused-command-line-argument "${flags[@]}" "${words[@]}" "${links[@]}"
