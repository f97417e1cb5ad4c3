#!/usr/bin/env bash
# Spreads a sweep with GNU parallel, one shard at a time on each machine, and merges it.
# Usage: parallel.sh EXPERIMENT DIR SHARDS [PARALLEL OPTIONS...], such as --sshlogin gpu1,gpu2 --workdir .
# All machines must see DIR. Running it again makes only the runs that are missing.
set -euo pipefail
(($# >= 3)) || { sed -n 3p "$0" >&2; exit 2; }
voxbench=${VOXBENCH:-voxbench} experiment=$1 results=$2 shards=$3
shift 3

"$voxbench" check "$experiment"

# parallel quotes its arguments only in a command that does not start with one, hence `exec`.
# The merge reports failed and missing runs.
parallel --jobs 1 "$@" 'exec {1} sweep {2} -o {3} --shard {4}/{5}' \
    ::: "$voxbench" ::: "$experiment" ::: "$results" :::: <(seq "$shards") ::: "$shards" || true
"$voxbench" merge "$results"
