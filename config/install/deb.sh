#!/bin/bash
# Packs what `make install` installs into $BUILD/flowgauge_<version>_<architecture>.deb.
set -euo pipefail
umask 022

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
tree=$work/debian/flowgauge
architecture=$(dpkg --print-architecture)
package=$BUILD/flowgauge_${VERSION}_$architecture.deb

config/install/stage.sh "$tree/usr" lib/python3/dist-packages
strip --strip-unneeded -R .comment "$tree/usr/bin/flowgauge" "$tree"/usr/lib/*.so
strip --strip-debug --enable-deterministic-archives "$tree"/usr/lib/*.a
gzip -9n "$tree/usr/share/man/man1/flowgauge.1"

# dpkg-shlibdeps works only in something like a source package.
mkdir "$tree/DEBIAN"
printf 'Source: flowgauge\n\nPackage: flowgauge\nArchitecture: any\n' >"$work/debian/control"
libraries=$(cd "$work" && dpkg-shlibdeps -O "$tree/usr/bin/flowgauge" "$tree"/usr/lib/*.so)

# Each design is compiled with the harness, so the compilers, make and zlib's header are needed
# to run. The maintainer is whoever builds it, by Debian's usual variables.
cat >"$tree/DEBIAN/control" <<END
Package: flowgauge
Version: $VERSION
Architecture: $architecture
Maintainer: ${DEBFULLNAME:-flowgauge} <${DEBEMAIL:-root@localhost}>
Installed-Size: $(du -sk --apparent-size "$tree/usr" | cut -f1)
Depends: ${libraries#shlibs:Depends=}, verilator (>= 5.006), gcc, g++, make, zlib1g-dev
Recommends: gnuplot-nox | gnuplot, graphviz, ccache
Suggests: gtkwave, libjansson-dev, openssh-client, pkgconf
Section: electronics
Priority: optional
Description: FIFO sizing and profiling for dataflow accelerators
 flowgauge simulates a design under Verilator, finds how deep each FIFO must be
 and which unit holds the rest back, and proves its answer by simulating again.
 It also reads FINN's FIFO logs, waveforms, Ascend operator profiles, Graphcore
 IPU reports and host traces.
END
echo 'activate-noawait ldconfig' >"$tree/DEBIAN/triggers"
cat >"$tree/DEBIAN/prerm" <<'END'
#!/bin/sh
set -e
rm -rf "$DPKG_ROOT/usr/lib/python3/dist-packages/flowgauge_tracepoint/__pycache__"
END
chmod 755 "$tree/DEBIAN/prerm"
(cd "$tree" && find usr -type f -print0 | LC_ALL=C sort -z | xargs -0 md5sum >DEBIAN/md5sums)

dpkg-deb --root-owner-group --build "$tree" "$package.part" >/dev/null
mv "$package.part" "$package"
echo "Built $package" >&2
