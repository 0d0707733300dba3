# shellcheck shell=sh
# Each test works in a new folder, far from the checkout, that anyone may read.
set -eu
umask 022
unset CLASSPATH CODELET_OPTIONS JAVA_HOME JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS

tests=$(dirname "$(readlink -f "$0")")
# shellcheck disable=SC2034 # For the tests.
checkout=$(dirname "$(dirname "$tests")")
scratch=$(mktemp -d)
trap 'cd / && rm -rf --one-file-system "$scratch"' EXIT
trap 'exit 1' HUP INT TERM
chmod 755 "$scratch"

fail() {
  printf 'FAILED: %s\n' "$*" >&2
  exit 1
}

# expect TEXT COMMAND...: the command succeeds, and prints the text.
expect() {
  wanted=$1
  shift
  answer=$("$@" 2>&1) || fail "$* ended with status $?: $answer"
  case $answer in
    *"$wanted"*) echo "ok: $*" ;;
    *) fail "$* did not print '$wanted', but: $answer" ;;
  esac
}

# as_user SCRIPT PREFIX: runs one of these scripts, not as root, with the installed `vm` on its path.
as_user() {
  [ -d "$scratch/tests" ] || { cp -r "$tests" "$scratch/tests" && chmod -R a+rX "$scratch/tests"; }
  set -- env --chdir=/ --ignore-environment PATH="$2/bin:/usr/bin:/bin" "$scratch/tests/$1" "$2"
  if [ "$(id -u)" -eq 0 ]; then set -- setpriv --reuid=nobody --regid=nogroup --clear-groups "$@"; fi
  "$@"
}
