#!/usr/bin/env bash
# Uses what the build ships, from outside the checkout. By default it makes both checks.
#
#   archive  unpacks the release, and runs the demo, --help and --version from it
#   library  installs the artifacts privately, and builds and runs another Maven project on each
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
version=$(sed -n 's:^  <version>\(.*\)</version>:\1:p' "$root/pom.xml")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export SPARK_LOCAL_IP=127.0.0.1 SPARK_LOCAL_HOSTNAME=127.0.0.1

fail() { echo "release-check: $*" >&2; exit 1; }
build() { mvn -B -q -f "$root/pom.xml" -Dquick -Dmaven.test.skip "$@"; }

archive() {
  build -Prelease package
  mkdir "$work/un packed" "$work/elsewhere"
  tar -xzf "$root/target/warmq-$version.tar.gz" -C "$work/un packed"
  local warmq="$work/un packed/warmq-$version/scripts/warmq" TIMEFORMAT='  took %R s'
  cd "$work/elsewhere"
  export XDG_CACHE_HOME=$work/cache
  echo --version
  time [[ $("$warmq" --version) == "warmq $version" ]] || fail "--version is wrong"
  echo --help
  time [[ $("$warmq" --help) == *"Exit codes"* ]] || fail "--help is wrong"
  "$warmq" demo
}

# Shares the usual repository's downloads, but nothing under dev/.
private_repository() {
  local folder
  mkdir "$1"
  for folder in "$HOME"/.m2/repository/*; do
    [[ ! -e $folder || ${folder##*/} == dev ]] || ln -s "$folder" "$1/"
  done
}

library() {
  local repository=-Dmaven.repo.local=$work/repository artifact
  private_repository "$work/repository"
  build "$repository" install
  cp -R "$root/.ci/consumer" "$work/consumer"
  cd "$work/consumer"
  for artifact in client jobs; do
    mvn -B -q "$repository" "-Dwarmq=$artifact" "-Dwarmq.version=$version" \
      compile dependency:build-classpath "-Dmdep.outputFile=$artifact.path"
    java --add-opens=java.base/sun.nio.ch=ALL-UNNAMED -cp "target/$artifact/classes:$(<$artifact.path)" Example
  done
  ! grep -q org/apache/spark client.path || fail "the client depends on Spark"
}

(($# > 0)) || set -- archive library
for check; do
  case $check in
    archive | library) ("$check") ;;
    *) fail "no check named $check" ;;
  esac
done
