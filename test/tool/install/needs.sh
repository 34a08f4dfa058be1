# shellcheck shell=bash disable=SC2154 # test/run defines cache.
# What makes and installs the wheel and the conda package.
if is_debian_12; then install_packages python3-wheel python3-venv; fi
[[ -x $cache/rattler-build/bin/rattler-build ]] || unpack_conda "$cache/rattler-build" rattler-build || true
