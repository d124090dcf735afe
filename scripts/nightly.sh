#!/usr/bin/env bash
# An example for cron or a scheduler: runs a job with spark-submit, and resumes it if it stops early.
#
#   nightly.sh JOB [spark-submit options]
#
#   PERIOD        the night that the budget belongs to; by default today's date in UTC.
#                 A scheduler should pass its own date, so that a retry after midnight gets no new budget.
#   ATTEMPTS      how often to submit at most; 3
#   PAUSE         seconds between attempts; 600
#   WARMQ_JAR     by default the jar of this checkout or release
#   SPARK_SUBMIT  by default the one on the PATH
set -uo pipefail

say() { echo "nightly: $*" >&2; }

(($# > 0)) || { say "usage: nightly.sh JOB [spark-submit options]"; exit 2; }
job=$1
shift
root=$(dirname "${BASH_SOURCE[0]}")/..
jar=$root/lib/warmq.jar
[[ -f $jar ]] || jar=$root/jobs/target/warmq.jar
jar=${WARMQ_JAR:-$jar}
[[ -f $jar ]] || { say "$jar is missing. Build it with mvn package, or set WARMQ_JAR."; exit 2; }
period=${PERIOD:-$(date -u +%F)}
attempts=${ATTEMPTS:-3}

# A signal goes on to warmq, which finishes its calls in flight. No further attempt follows.
child= cancelled=
trap 'cancelled=yes; [[ -z $child ]] || kill -TERM "$child" 2>/dev/null' TERM INT

run() {
  "$@" &
  child=$!
  [[ -z $cancelled ]] || kill -TERM "$child"
  # A signal ends the wait early, and only the next one gives the child's own status.
  while :; do
    local before=$cancelled
    wait "$child"
    status=$?
    [[ $cancelled == "$before" ]] && ! kill -0 "$child" 2>/dev/null && break
  done
  child=
}

for ((attempt = 1; ; attempt++)); do
  run "${SPARK_SUBMIT:-spark-submit}" "$@" "$jar" run "$job" --period "$period"
  code=$status
  case $code in
    0) say "done"; exit 0 ;;
    2) say "the job, provider or input is wrong, or another run holds the output; nothing was sent"; exit 2 ;;
    3) say "finished with failed rows; the report lists them, and --retry-failed sends them again"; exit 3 ;;
    5) say "a fatal alert; read the report before using the results"; exit 5 ;;
    4) say "stopped early" ;;
    126 | 127) say "cannot run spark-submit; set SPARK_SUBMIT"; exit 2 ;;
    *) say "crashed or was killed, with exit code $code" ;;
  esac
  # Resuming is safe: nothing is bought twice, and all attempts share the period's budget.
  [[ -z $cancelled ]] && ((attempt < attempts)) || exit "$code"
  say "resuming in ${PAUSE:-600} s"
  run sleep "${PAUSE:-600}"
  [[ -z $cancelled ]] || exit "$code"
done
