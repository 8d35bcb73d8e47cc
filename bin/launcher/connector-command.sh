#!/usr/bin/env bash
# 'splout connector'. The launcher passes the folder of poms, and the folder that holds the jars.
set -euo pipefail
shopt -s nullglob

poms=$1 installed=$2
shift 2

usage="Usage: splout connector add NAME      Downloads a connector's jars, with Maven
       splout connector remove NAME   Deletes them
       splout connector list          Shows the connectors, and which are added

Jars are kept in SPLOUT_CONNECTORS_DIR (default: connectors in the install folder)."

fail() {
  echo "Error: $2" >&2
  exit "$1"
}

list() {
  local pom name state
  for pom in "$poms"/*/pom.xml; do
    name=$(basename "${pom%/*}")
    [ -d "$installed/$name/lib" ] && state=added || state='not added'
    printf '%-8s %-10s %s\n' "$name" "$state" "$(sed -n 's,.*<description>\(.*\)</description>,\1,p' "$pom")"
  done
}

# The jars get the name lib only once all are there.
add() {
  command -v mvn >/dev/null ||
    fail 1 "Adding a connector needs Maven 3.8 or later. Install it, or copy $folder/lib from a machine that has added the connector."
  mkdir -p "$folder" 2>/dev/null && work=$(mktemp -d "$folder/.work-XXXXXX" 2>/dev/null) ||
    fail 1 "Cannot write in $folder. Run this as its owner, or set SPLOUT_CONNECTORS_DIR."
  work=$(CDPATH='' cd "$work" && pwd)
  trap 'rm -rf "$work"' EXIT
  cp "$poms/$name/pom.xml" "$work"
  echo "Downloading the $name connector..." >&2
  local messages
  if ! messages=$(cd "$work" && mvn -B -q -DincludeScope=runtime -Dmdep.prependGroupId=true \
    -DoutputDirectory=lib org.apache.maven.plugins:maven-dependency-plugin:3.11.0:copy-dependencies \
    2>&1 </dev/null); then
    echo "${messages//$'\e[0m'/}" >&2
    fail 1 "The download failed, and nothing has changed. Maven's messages are above."
  fi
  [ ! -d "$folder/lib" ] || mv "$folder/lib" "$work/earlier"
  mv "$work/lib" "$folder/lib"
  echo "Added the $name connector: $(du -sm "$folder/lib" | cut -f1) MB in $folder/lib."
  [ "$name" != s3 ] || echo "Nodes that are running need a restart to use it."
}

remove() {
  [ -d "$folder/lib" ] || { echo "The $name connector was not added." && return; }
  mv "$folder/lib" "$folder/.work-$$"
  rm -rf "$folder/.work-$$"
  echo "Removed the $name connector."
}

case "${1:-}/$#" in
  list/1) list && exit 0 ;;
  -h/* | --help/*) echo "$usage" && exit 0 ;;
  add/2 | remove/2) ;;
  *) echo "$usage" >&2 && exit 2 ;;
esac
name=$2 folder=$installed/$2
case $name in -h | --help) echo "$usage" && exit 0 ;; esac
[[ $name =~ ^[a-z0-9]+$ && -f $poms/$name/pom.xml ]] ||
  fail 2 "There is no connector '$name'. See 'splout connector list'."
"$1"
