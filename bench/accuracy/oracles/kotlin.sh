#!/bin/sh
# Builds KotlinOracle.kt and runs it. Needs the Kotlin compiler 2.3 in $KOTLIN_HOME.
#
#     kotlin.sh CORPUS_ROOT OUT.tsv.gz [-cp JARS] [-Xmulti-platform -Xcommon-sources=FILES] SOURCES...
#
# The sources, Kotlin's and Java's, are relative to the root, and are compiled as one module. Errors are expected.
# Common sources count as such only if SOURCES lists files, not folders.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
plugin=${ORACLE_BUILD:-$(mktemp -d)}
export JAVA_OPTS="${JAVA_OPTS:--Xmx6g}"
if [ ! -d "$plugin/META-INF/services" ]; then
    "$KOTLIN_HOME/bin/kotlinc" -nowarn -Xcontext-parameters -cp "$KOTLIN_HOME/lib/kotlin-compiler.jar" \
        -d "$plugin" "$here/KotlinOracle.kt"
    mkdir -p "$plugin/META-INF/services"
    echo KotlinOracle >"$plugin/META-INF/services/org.jetbrains.kotlin.compiler.plugin.CompilerPluginRegistrar"
    jar cf "$plugin/oracle.jar" -C "$plugin" .
fi
ORACLE_ROOT=$(cd "$1" && pwd -P) ORACLE_OUT=$(realpath "$2")
export ORACLE_ROOT ORACLE_OUT
shift 2
cd "$ORACLE_ROOT"
"$KOTLIN_HOME/bin/kotlinc" -nowarn -Xuse-fir-lt=false -Xplugin="$plugin/oracle.jar" -d "$plugin/classes" "$@" \
    2>"$plugin/errors.txt" || true
echo "$(grep -c 'error:' "$plugin/errors.txt") errors, in $plugin/errors.txt" >&2
