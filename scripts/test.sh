#!/usr/bin/env bash
# On Debian 12: installs what is missing, builds with assertions and runs every test. Arguments go to CMake.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/packages.sh

install_missing "${build_packages[@]}" spirv-tools mesa-vulkan-drivers pkgconf
cmake --preset debug "$@"
cmake --build --preset debug
ctest --preset debug --parallel "$(nproc)"
