#!/bin/bash
# install.sh install|uninstall, in $DESTDIR$PREFIX. A list there names each file that was installed,
# and each folder, with a final /, that was made for them. Nothing else is replaced or removed.
set -euo pipefail
umask 022
export LC_ALL=C

fail() {
    echo "$*" >&2
    exit 1
}

# Some shells leave the ~ in PREFIX=~/.local as it is.
home=~
# shellcheck disable=SC2153 # from make
prefix=${PREFIX/#\~\//"$home"/}
[[ $prefix == /* ]] || fail "PREFIX is '$PREFIX'; give a path that starts with /"
prefix=${prefix%/}
root=${DESTDIR/#\~\//"$home"/}$prefix
list=share/flowgauge/installed.txt

# Where Python looks under this prefix, if it does.
python_folder() {
    "$PYTHON" - "$prefix" 2>/dev/null <<'END' || echo lib/python3/dist-packages
import site, sys
prefix = sys.argv[1] + "/"
folders = [*site.getsitepackages(), site.getusersitepackages()]
print(next(folder[len(prefix):] for folder in folders if folder.startswith(prefix + "lib/")))
END
}

# Takes entries of the list on standard input. In reverse order, a folder follows what is in it.
remove() {
    sort -r | while IFS= read -r entry; do
        if [[ $entry == */ ]]; then
            [ ! -d "$root/$entry" ] || [ -L "$root/${entry%/}" ] ||
                rmdir --ignore-fail-on-non-empty -- "$root/$entry"
            continue
        fi
        rm -f -- "$root/$entry"
        if [[ $entry == */__init__.py ]]; then
            # Left there, what Python compiled would keep an empty package importable.
            compiled=$root/${entry%/*}/__pycache__
            rm -f -- "$compiled"/__init__.*.pyc
            [ ! -d "$compiled" ] || rmdir --ignore-fail-on-non-empty -- "$compiled"
        fi
    done
}

# The loader finds a library in /usr/local/lib only through its cache.
refresh_loader() {
    if [ -z "$DESTDIR" ] && [ "$(id -u)" = 0 ] && [[ $prefix == /usr || $prefix == /usr/local ]]; then
        PATH=$PATH:/sbin ldconfig
    fi
}

install_all() {
    work=$(mktemp -d)
    trap 'rm -rf "$work"' EXIT
    config/install/stage.sh "$work/stage" "$(python_folder)"
    touch "$work/earlier" "$work/stage/$list"
    [ ! -e "$root/$list" ] || sort "$root/$list" >"$work/earlier"

    find "$work/stage" -mindepth 1 -type d -printf '%P/\n' -o -printf '%P\n' | sort >"$work/staged"
    earlier=$'\n'$(<"$work/earlier")$'\n'
    while IFS= read -r entry; do
        if [[ $earlier == *$'\n'"$entry"$'\n'* || ! -e $root/${entry%/} && ! -L $root/${entry%/} ]]; then
            echo "$entry"
        elif [[ $entry != */ || ! -d $root/$entry ]]; then
            fail "$root/${entry%/}: 'make install' did not put this here; remove it or its package, or choose another PREFIX"
        fi
    done <"$work/staged" >"$work/stage/$list"

    if ! mkdir -p -- "$root/${list%/*}" || [ ! -w "$root/${list%/*}" ]; then
        fail "$root: cannot write there; use sudo, or another place, as in PREFIX=~/.local"
    fi
    # A file of an earlier version could end up in a build, so it goes.
    comm -23 "$work/earlier" "$work/stage/$list" | remove
    # The list is first, so that an install that is cut short can be repeated or undone.
    { echo "$list" && grep -v '/$' "$work/staged"; } | while IFS= read -r file; do
        mode=644
        [ ! -x "$work/stage/$file" ] || mode=755
        install -D -m $mode -- "$work/stage/$file" "$root/$file"
    done
    refresh_loader
    echo "Installed $root/bin/flowgauge" >&2
}

uninstall_all() {
    [ -f "$root/$list" ] ||
        fail "$root: 'make install' has put nothing here; give the PREFIX and DESTDIR that it had"
    entries=$(<"$root/$list")
    # The list is last, so that an uninstall that fails can be repeated.
    grep -vxF "$list" <<<"$entries" | remove
    remove <<<"$entries"
    refresh_loader
    echo "Removed flowgauge from $root" >&2
}

"$1_all"
