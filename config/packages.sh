#!/bin/sh
# packages.sh check|install GROUP...: finds which packages of packages.txt are missing.
set -eu

action=$1
shift

is_present() {
    case $1 in
    '<'*)
        header=${1#<}
        [ -e "/usr/include/${header%>}" ] ||
            echo "#include $1" | "${CC:-cc}" -E - >/dev/null 2>&1
        ;;
    py:*)
        [ -e "/usr/lib/python3/dist-packages/${1#py:}" ] ||
            "${PYTHON:-/usr/bin/python3}" -c "import ${1#py:}" 2>/dev/null
        ;;
    /*) [ -e "$1" ] ;;
    *) command -v "$1" >/dev/null ;;
    esac
}

missing=
while read -r group package probe; do
    case " $* " in
    *" $group "*) is_present "$probe" || missing="${missing% "$package"} $package" ;;
    esac
done <"$(dirname "$0")/packages.txt"
[ -n "$missing" ] || exit 0

if [ "$action" = check ]; then
    echo "Missing:$missing. Put 'deps' first, as in 'make deps test', or install by hand." >&2
    exit 1
fi
if ! command -v apt-get >/dev/null; then
    echo "There is no apt-get here. Install this system's form of:$missing" >&2
    exit 1
fi

if [ "$(id -u)" != 0 ] && ! command -v sudo >/dev/null; then
    echo "There is no sudo here. As root, run: apt-get install$missing" >&2
    exit 1
fi

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

echo "Installing:$missing" >&2
as_root apt-get update -qq >&2
# shellcheck disable=SC2086 # one argument a package
as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
    -o DPkg::Lock::Timeout=300 $missing >&2
