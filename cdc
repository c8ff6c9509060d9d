#!/usr/bin/env bash
# Builds what is missing or stale, then runs a command. See ./cdc --help.
# CDC_JAVA_OPTS adds JVM options, such as -Xmx4g or -Dorg.slf4j.simpleLogger.defaultLogLevel=info.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
bin=${JAVA_HOME:+$JAVA_HOME/bin/}
# The JVM prints its own warnings on standard output, which is for data.
options=(-Xmx1g -XX:+UseParallelGC -Dfile.encoding=UTF-8 --add-opens=java.base/java.util=ALL-UNNAMED
  -Xlog:disable '-Xlog:all=warning,cds*=off:stderr' -Dcdckit.root="$root")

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

# Starts from a class data archive of the libraries, made once for each JDK and set of jars. An
# archive can cover only jars at the head of the class path, so the project's classes go last.
use_archive() {
  local archive=$target/launcher.archive entries entry jars='' directories='' key
  IFS=: read -ra entries <<<"$classpath"
  for entry in "${entries[@]}"; do
    if [[ $entry == "$root"/*/target/* ]]; then directories+=:$entry; else jars+=:$entry; fi
  done
  jars=$archive/warm-up.jar$jars
  key="$(LC_ALL=C TZ=UTC ls -lLn "$(command -v "${bin}java")")$jars"
  if [[ ! -f $archive/key || $(<"$archive/key") != "$key" ]]; then
    echo "Preparing a quicker start ..." >&2
    rm -rf "$archive"
    mkdir -p "$archive"
    # Commands run without it too, so a failure stays in the log.
    {
      "${bin}jar" cf "$archive/warm-up.jar" -C "$target/classes" io/cdckit/cli/WarmUp.class &&
        "${bin}java" "${options[@]}" -XX:TieredStopAtLevel=1 -XX:ArchiveClassesAtExit="$archive/draft" \
          -cp "$jars" io.cdckit.cli.WarmUp "$archive" &&
        mv "$archive/draft" "$archive/classes.jsa"
    } >"$archive/log" 2>&1 </dev/null || true
    echo "$key" >"$archive/key"
  fi
  if [[ -f $archive/classes.jsa ]]; then
    options+=(-XX:SharedArchiveFile="$archive/classes.jsa")
    classpath=$jars$directories
  fi
}

module=cdc-examples main=io.cdckit.cli.Launcher
command=$(tr '[:upper:]' '[:lower:]' <<<"${1:-}")
case $command in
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
# Only commands that read many rows earn back the time that the optimizing compiler takes.
if [[ ! $command =~ ^(tail|replicate|verify|dead-letters|bench)$ ]]; then
  options+=(-XX:TieredStopAtLevel=1)
fi
build "$module" compile
target=$root/$module/target
classpath=$target/classes:$(<"$target/launcher.compile.classpath")
if [[ $module == cdc-examples ]]; then
  use_archive
fi

# In an ASCII locale the JVM would replace every other letter of a table, file or user name.
if [[ $(locale charmap 2>/dev/null) == ANSI_X3.4-1968 ]]; then
  export LC_ALL=C.UTF-8
fi
# shellcheck disable=SC2086
exec "${bin}java" "${options[@]}" ${CDC_JAVA_OPTS:-} -cp "$classpath" "$main" "$@"
