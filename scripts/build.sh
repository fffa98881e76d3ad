#!/usr/bin/env bash
# On Debian 12: installs what is missing, builds build/sheen and compiles an example. Arguments go to CMake.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/packages.sh

install_missing "${build_packages[@]}"
cmake --preset release "$@"
cmake --build --preset release --target sheen

echo '$ build/sheen -O examples/lit.frag -o build/lit.frag.spv'
build/sheen -O examples/lit.frag -o build/lit.frag.spv
echo "Wrote $(wc -c <build/lit.frag.spv) bytes of SPIR-V."
