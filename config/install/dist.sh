#!/bin/bash
# Packs the sources, as they are now, into $BUILD/flowgauge-<version>.tar.gz.
set -euo pipefail

name=flowgauge-$VERSION
tarball=$BUILD/$name.tar.gz

sources() {
    if [ -e .git ]; then
        git ls-files -z
    else
        # An unpacked tarball: all but what .gitignore names.
        find . \( -path ./build -o -path "./$BUILD" -o -name __pycache__ -o -name .hypothesis \
            -o -name '.*_cache' \) -prune -o ! -type d -printf '%P\0'
    fi
}

mkdir -p "$BUILD"
trap 'rm -f "$tarball.part"' EXIT
sources | LC_ALL=C sort -z |
    tar --create --null --files-from - --transform "s,^,$name/,S" --owner 0 --group 0 \
        --numeric-owner --mode u+w,go-w,a+rX | gzip -9n >"$tarball.part"
mv "$tarball.part" "$tarball"
echo "Built $tarball" >&2
