#!/bin/sh
# Verilator's --pipe-filter for a variant of a design. It answers each line `read "FILE"` with that
# file, or with N.edited from the folder $1 where N.original there is a link to it.
set -eu

while IFS= read -r request; do
    file=${request#read \"}
    file=${file%\"}
    for original in "$1"/*.original; do
        # shellcheck disable=SC3013  # POSIX has had -ef since 2024, and the shells long before.
        if [ "$file" -ef "$original" ]; then
            file=${original%.original}.edited
            break
        fi
    done
    length=$(wc -c <"$file")
    printf 'Content-Length: %d\n' "$length"
    cat <"$file"
done
