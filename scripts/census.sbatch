#!/bin/sh
#SBATCH --job-name=tiltwise-census
#SBATCH --requeue
#
# Runs one shard of a census in each task of a Slurm job array:
#
#   sbatch --array=0-63 census.sbatch TEMPLATE --kit KIT --out DIR
#   tiltwise census --merge DIR
#
# DIR and a template's file must be on a file system that the nodes share. A task that is killed or
# requeued goes on from its last save. To run only some shards again, say how many there are:
#
#   SHARDS=64 sbatch --array=3,17-19 census.sbatch TEMPLATE --kit KIT --out DIR
#
# Each task uses the cores and the memory that Slurm gave it, unless you give --threads or --memory.
# Set TILTWISE to the program's path if the nodes do not have it on their PATH.
set -eu

fail() {
    echo "census.sbatch: $1" >&2
    exit 2
}

# Whether the flag that is named first is among the other arguments.
has() {
    flag=$1
    shift
    for argument; do
        case $argument in "$flag" | "$flag"=*) return 0 ;; esac
    done
    return 1
}

[ -n "${SLURM_ARRAY_TASK_ID:-}" ] || fail "submit this as a job array: sbatch --array=0-63 ..."
has --out "$@" || fail "give --out DIR, or the shards cannot be merged"
if [ -z "${SHARDS:-}" ]; then
    SHARDS=$SLURM_ARRAY_TASK_COUNT
    [ "$SLURM_ARRAY_TASK_MAX" -eq $((SHARDS - 1)) ] ||
        fail "the array does not run from 0 without gaps: set SHARDS to the number of all shards"
fi

# Slurm sets SLURM_CPUS_PER_TASK only if it was asked for, and may give more, such as a whole node.
threads=${SLURM_CPUS_ON_NODE:-${SLURM_CPUS_PER_TASK:-1}}
has --threads "$@" || set -- "$@" --threads "$threads"
if has --memory "$@"; then
    :
elif [ "${SLURM_MEM_PER_NODE:-0}" -gt 0 ]; then
    set -- "$@" --memory "${SLURM_MEM_PER_NODE}M"
elif [ "${SLURM_MEM_PER_CPU:-0}" -gt 0 ]; then
    set -- "$@" --memory "$((SLURM_MEM_PER_CPU * threads))M"
fi

exec "${TILTWISE:-tiltwise}" census --shard "$SLURM_ARRAY_TASK_ID/$SHARDS" "$@"
