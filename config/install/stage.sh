#!/bin/bash
# stage.sh FOLDER PYTHON_FOLDER: lays out in FOLDER all that goes under a prefix. No file names the
# prefix, so an installation can be moved.
set -euo pipefail
umask 022
stage=$1
python_folder=$2

put() {
    install -D -m 644 -t "$stage/$1" "${@:2}"
}

# pkg_config NAME DESCRIPTION LINE...
pkg_config() {
    mkdir -p "$stage/lib/pkgconfig"
    # shellcheck disable=SC2016 # pkg-config's variables
    printf '%s\n' 'prefix=${pcfiledir}/../..' 'libdir=${prefix}/lib' 'includedir=${prefix}/include' \
        'rtldir=${prefix}/share/flowgauge/rtl' '' "Name: $1" "Description: $2" "Version: $VERSION" \
        'Cflags: -I${includedir}' "${@:3}" >"$stage/lib/pkgconfig/$1.pc"
}

install -D -t "$stage/bin" "$BUILD/flowgauge"
put lib "$BUILD"/lib/libflowgauge_*
put include/flowgauge "$BUILD"/include/flowgauge/*
put "$python_folder/flowgauge_tracepoint" "$BUILD"/python/flowgauge_tracepoint/{__init__.py,py.typed}
pkg_config flowgauge-tracepoint "Tracepoints for C and C++, read by flowgauge trace" \
    "Libs: -L\${libdir} -lflowgauge_tracepoint" "Libs.private: -ljansson -pthread"
pkg_config flowgauge-writer "The fast FIFO log writer, for a Verilator test bench" \
    "Libs: -L\${libdir} -lflowgauge_writer -lz -pthread"

put share/flowgauge/rtl rtl/*.{sv,f,core}
put share/flowgauge/rtl/models rtl/models/*.sv
put share/flowgauge/rtl/examples rtl/examples/*.{sv,f}
put share/flowgauge/sim sim/*.{c,h,cpp,hpp,mk,sh}
for folder in sim/*/; do
    put "share/flowgauge/${folder%/}" "$folder"*.[ch]
done
put share/flowgauge/config config/*.ini
put share/doc/flowgauge README.md
find docs -type f ! -name '.*' ! -name '*~' ! -name '*.pyc' | while IFS= read -r file; do
    put "share/doc/flowgauge/${file%/*}" "$file"
done
put share/man/man1 "$BUILD/flowgauge.1"
install -D -m 644 "$BUILD/flowgauge.bash" "$stage/share/bash-completion/completions/flowgauge"
