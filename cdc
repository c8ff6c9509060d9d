#!/usr/bin/env bash
# Builds what is missing or stale, then runs a command. See ./cdc --help.
# CDC_JAVA_OPTS adds JVM options, such as -Xmx4g or -Dorg.slf4j.simpleLogger.defaultLogLevel=info.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)

module=cdc-examples main=io.cdckit.cli.Launcher
if [[ ${1:-} == bench ]]; then
  module=cdc-benchmarks main=io.cdckit.benchmarks.Bench
  shift
fi
target=$root/$module/target

stale() {
  [[ ! -f $target/launcher.built ]] ||
    [[ -n $(find "$root"/pom.xml "$root"/*/pom.xml "$root"/*/src/main -newer "$target/launcher.built" -print -quit) ]]
}

if stale; then
  echo "Building $module ..." >&2
  mkdir -p "$target"
  touch "$target/launcher.building"
  if ! mvn -B -q -f "$root/pom.xml" -pl "$module" -am -Dquick -Dmaven.test.skip package dependency:build-classpath \
    -DincludeScope=runtime -Dmdep.outputFile=target/launcher.classpath >"$target/launcher.log" 2>&1 </dev/null; then
    cat "$target/launcher.log" >&2
    echo "The build failed. It needs Maven 3.8 and JDK 17 or later." >&2
    exit 1
  fi
  mv "$target/launcher.building" "$target/launcher.built"
fi

# shellcheck disable=SC2086
exec "${JAVA_HOME:+$JAVA_HOME/bin/}java" -Xmx1g -XX:+UseParallelGC -Dfile.encoding=UTF-8 --add-opens=java.base/java.util=ALL-UNNAMED \
  -Dcdckit.root="$root" ${CDC_JAVA_OPTS:-} -cp "$target/classes:$(<"$target/launcher.classpath")" "$main" "$@"
