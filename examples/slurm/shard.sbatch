#!/bin/sh
#SBATCH --job-name=oblige
#SBATCH --output=shard-%a.log
#SBATCH --open-mode=append
#SBATCH --requeue
#
# One shard of a check; submit.sh submits it. A shard is repeatable, so a task
# that is killed and requeued starts again and gives the same result.
shards=$1
shift
result=shard-$SLURM_ARRAY_TASK_ID.json
rm -f "$result"

oblige check "$@" --shard "$SLURM_ARRAY_TASK_ID/$shards" --workers "${SLURM_CPUS_PER_TASK:-1}" \
	--save '' --json >"$result.part"
status=$?
# Status 1 is a finished shard that found a violation, which the merge reports.
[ "$status" -le 1 ] || exit "$status"
mv "$result.part" "$result"
