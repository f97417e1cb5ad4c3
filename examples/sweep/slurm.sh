#!/usr/bin/env bash
# Spreads a sweep over a Slurm job array, and merges it when the array has ended.
# Usage: slurm.sh EXPERIMENT DIR SHARDS [SBATCH OPTIONS...], such as --partition=gpu --gpus=1.
# All nodes must see DIR. Running it again makes only the runs that are missing.
set -euo pipefail
(($# >= 3)) || { sed -n 3p "$0" >&2; exit 2; }
export VOXBENCH=${VOXBENCH:-voxbench} EXPERIMENT=$1 RESULTS=$2 SHARDS=$3
shift 3

"$VOXBENCH" check "$EXPERIMENT"
mkdir -p "$RESULTS/logs"

# shellcheck disable=SC2016 # The jobs expand these.
array=$(sbatch --parsable --job-name=sweep --array="1-$SHARDS" --output="$RESULTS/logs/%A-%a.log" "$@" \
    --wrap='"$VOXBENCH" sweep "$EXPERIMENT" -o "$RESULTS" --shard "$SLURM_ARRAY_TASK_ID/$SHARDS"')

# `afterany`, so that one failed run or a time limit does not hold back the report of all others.
# shellcheck disable=SC2016
sbatch --job-name=merge --dependency="afterany:${array%%;*}" --output="$RESULTS/logs/%j-merge.log" "$@" \
    --wrap='"$VOXBENCH" merge "$RESULTS"'
