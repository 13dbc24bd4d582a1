#!/bin/bash
# fresh.sh TARBALL: runs the README's commands in a new, minimal Debian root that has only make and
# these sources. Then, in a second such root, apt installs the package that the first one built,
# so its Depends alone must be enough.
set -euo pipefail
PATH=$PATH:/usr/sbin:/sbin

fail() {
    echo "$*" >&2
    exit 1
}

# inside ROOT FOLDER COMMAND...
inside() {
    printf '\n== %s\n' "${*:3}" >&2
    chroot "$1" env -i -C "$2" HOME=/root PATH=/usr/sbin:/usr/bin:/sbin:/bin \
        ${http_proxy:+"http_proxy=$http_proxy"} "${@:3}"
}

# New file systems only: nothing of this machine is bound into a root.
furnish() {
    mount -t proc proc "$1/proc"
    mount -t devpts -o newinstance,ptmxmode=666 devpts "$1/dev/pts"
    mount -t tmpfs tmpfs "$1/dev/shm"
}

prove() {
    local work=$1 tarball=$2 suite=$3 mirror=$4 commands
    debootstrap --variant=minbase "$suite" "$work/source" "$mirror"
    cp -a "$work/source" "$work/package"
    furnish "$work/source"
    furnish "$work/package"

    inside "$work/source" / apt-get install -y -qq --no-install-recommends make
    mkdir "$work/source/flowgauge"
    tar -xzf "$tarball" -C "$work/source/flowgauge" --strip-components 1
    mapfile -t commands < <(awk '/^```/ { if (seen++) exit; next } seen' "$work/source/flowgauge/README.md")
    [ ${#commands[@]} -gt 0 ] || fail "README.md shows no commands"
    for command in "${commands[@]}" 'make deps deb'; do
        inside "$work/source" /flowgauge sh -c "$command"
    done
    # A report is written even without gnuplot and dot, so success alone does not show them.
    for file in report.html plots/latency.svg plots/graph.svg; do
        [ -s "$work/source/flowgauge/build/enriched/$file" ] || fail "The example wrote no $file"
    done

    cp "$work"/source/flowgauge/build/flowgauge_*.deb "$work/package/flowgauge.deb"
    inside "$work/package" / env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends /flowgauge.deb
    install -d -o nobody "$work/package/tmp/my designs"
    inside "$work/package" '/tmp/my designs' setpriv --reuid nobody --regid nogroup --clear-groups \
        env HOME=/nonexistent flowgauge sim enriched
    inside "$work/package" / python3 -c 'import flowgauge_tracepoint'
    inside "$work/package" / dpkg --purge flowgauge
    ! find "$work/package/usr" -name '*flowgauge*' | grep . || fail "Purging left these behind"
}

clean_up() {
    if grep -qF "/${work##*/}/" /proc/self/mounts; then
        echo "Something is still mounted in $work, so it is not deleted." >&2
    else
        rm -rf --one-file-system "$work"
    fi
}

if [ "${1-}" = --in-namespace ]; then
    prove "${@:2}"
    exit
fi

[ "$(id -u)" = 0 ] || fail "debootstrap and chroot need root; run 'sudo make test-fresh'"
# shellcheck source=/dev/null
suite=$(. /etc/os-release && echo "${VERSION_CODENAME-}")
# shellcheck disable=SC2016 # apt's own field
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' "Codename: $suite" | sed -n 1p)
[ -n "$mirror" ] || fail "apt knows no Debian mirror for '$suite'; run 'apt-get update' on a Debian machine"
eval "$(apt-config shell http_proxy Acquire::http::Proxy)"
export http_proxy

work=$(mktemp -d "${TMPDIR:-/var/tmp}/flowgauge-fresh.XXXXXX")
trap clean_up EXIT
# Mounts and processes exist only in these namespaces, and end with them, before clean_up runs.
unshare --mount --propagation private --pid --fork --kill-child --mount-proc \
    "$0" --in-namespace "$work" "$1" "$suite" "$mirror"
echo "The README's commands and the package work in a minimal Debian $suite." >&2
