#!/usr/bin/env bash
# Builds what is missing or stale, then runs a command. See ./cdc --help.
# CDC_JAVA_OPTS adds JVM options, such as -Xmx4g or -Dorg.slf4j.simpleLogger.defaultLogLevel=info.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)

# build MODULE PHASE: runs Maven on a module if any source is newer than its last such build.
build() {
  local module=$1 phase=$2 target=$root/$1/target
  if [[ -f $target/launcher.$phase.built &&
    -z $(find "$root"/pom.xml "$root"/cdc-*/pom.xml "$root"/cdc-*/src/main -newer "$target/launcher.$phase.built" -print -quit) ]]; then
    return
  fi
  echo "Building $module ..." >&2
  mkdir -p "$target"
  touch "$target/launcher.building"
  if ! mvn -B -q -f "$root/pom.xml" -pl "$module" -am -Dquick -Dmaven.test.skip "$phase" dependency:build-classpath \
    -DincludeScope=runtime -Dmdep.outputFile="target/launcher.$phase.classpath" >"$target/launcher.log" 2>&1 </dev/null; then
    cat "$target/launcher.log" >&2
    echo "The build failed. It needs Maven 3.8 and JDK 17 or later." >&2
    exit 1
  fi
  mv "$target/launcher.building" "$target/launcher.$phase.built"
}

module=cdc-examples main=io.cdckit.cli.Launcher
case ${1:-} in
  bench)
    module=cdc-benchmarks main=io.cdckit.benchmarks.Bench
    shift
    ;;
  example)
    # Examples with heavy dependencies have a module of their own, named by their first word.
    own=cdc-examples-$(tr '[:upper:]' '[:lower:]' <<<"${2:-}" | cut -d- -f1)
    if [[ $own == cdc-examples-spring ]]; then
      build "$own" package
    elif [[ -f $root/$own/pom.xml ]]; then
      module=$own
    fi
    ;;
esac
build "$module" compile
target=$root/$module/target

# shellcheck disable=SC2086
exec "${JAVA_HOME:+$JAVA_HOME/bin/}java" -Xmx1g -XX:+UseParallelGC -Dfile.encoding=UTF-8 --add-opens=java.base/java.util=ALL-UNNAMED \
  -Dcdckit.root="$root" ${CDC_JAVA_OPTS:-} -cp "$target/classes:$(<"$target/launcher.compile.classpath")" "$main" "$@"
