#!/usr/bin/env bash
# fuzz/run.sh NAME SECONDS [LIBFUZZER FLAGS...]: builds the fuzzers if need be, and runs one. See README.md.
set -euo pipefail
cd "$(dirname "$0")/.."

if (($# < 2)); then
    echo "usage: fuzz/run.sh NAME SECONDS [LIBFUZZER FLAGS...]" >&2
    exit 2
fi
name=$1 seconds=$2 build=build-fuzz

[[ -f $build/build.ninja ]] || cmake --preset fuzz
cmake --build --preset fuzz --target sheen-fuzz
if [[ ! -d $build/seeds ]]; then
    cmake --build --preset fuzz --target sheen
    fuzz/seeds.py $build/sheen $build/seeds
fi

# With this many edges, libFuzzer's entropic schedule would take three quarters of the time. The mutator repeats
# itself as often as is useful, and must see only inputs of the corpus.
mkdir -p "$build/corpus/$name" "$build/findings/$name"
exec $build/sheen-fuzz --target="$name" -max_total_time="$seconds" -max_len=6000 -timeout=30 -rss_limit_mb=3072 \
    -entropic=0 -mutate_depth=1 -cross_over=0 -artifact_prefix="$build/findings/$name/" "${@:3}" \
    "$build/corpus/$name" "$build/seeds/$name"
