# Gives a command the connectors that 'splout connector add' has downloaded.

use_connector() {
  [ ! -d "$connectors/$1/lib" ] || classpath+=":$connectors/$1/lib/*"
}

use_input_connectors() {
  local name
  for name in s3 hive delta iceberg jdbc; do use_connector "$name"; done
}

# For commands that take no other options of Hadoop's, and find S3's among the JVM's properties.
lift_s3_options() {
  arguments=()
  while [ $# -gt 0 ]; do
    case "$1 ${2:-}" in
      -Dfs.s3a.*) options+=("$1") ;;
      '-D fs.s3a.'*) options+=("-D$2") && shift ;;
      *) arguments+=("$1") ;;
    esac
    shift
  done
}
