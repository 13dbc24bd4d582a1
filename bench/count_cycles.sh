#!/bin/sh
# A launcher for release 0.2 that adds the cycles of each run to a file:
# count_cycles.sh FILE SIMULATOR PLAN. Plans and results are fields that end in a NUL.
field() {
    sed -zn "$1{s/^[a-z_]*=//;p;q}" "$2" | tr '\0' '\n'
}
"$2" "$3" && field 4 "$(field 2 "$3")" >>"$1"
