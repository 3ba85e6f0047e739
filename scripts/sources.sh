# shellcheck shell=sh disable=SC2154
# Where a program for the tests may come from. Each tests/runners/NAME/find tries some of these.
#
# A function succeeds if it has put the program in $folder/bin, or found it on PATH. While
# $checking is true it installs nothing, and succeeds if it would be able to.

# on_machine PROGRAM [LEAST_VERSION ARGUMENT_THAT_PRINTS_IT]
on_machine() {
    command -v "$1" >/dev/null || return
    [ $# = 1 ] && return
    version=$("$1" "$3" 2>&1 | grep -Eo '[0-9]+\.[0-9]+' | head -n 1)
    [ "$(printf '%s\n' "$2" "$version" | sort -t . -k 1,1n -k 2,2n | head -n 1)" = "$2" ]
}

# from_conda PACKAGE...
from_conda() {
    on_machine micromamba || return
    $checking && return
    micromamba create --quiet --yes --no-rc --root-prefix "$runners/.mamba" --prefix "$folder" \
        --channel conda-forge "$@" >/dev/null || { rm -rf "$folder" && false; }
}

# from_debian PACKAGE...: installs them on the machine, which takes root.
from_debian() {
    [ "$(id -u)" = 0 ] && on_machine apt-get || return
    $checking && return
    apt-get update -qq &&
        DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

# go_from_debian [VERSION]: unpacks Debian's Go, which needs no other package and no root.
go_from_debian() {
    on_machine apt-get || return
    $checking && return
    mkdir -p "$folder/bin" "$folder/lists/partial"
    (
        cd "$folder" || exit
        lists="-oDir::State::Lists=$folder/lists"
        apt-get update -qq "$lists" -oDir::Cache="$folder" 2>/dev/null || exit
        go=${1:-$(apt-cache depends "$lists" golang-go | sed -n 's/.*Depends: golang-\([0-9.]*\)-go$/\1/p')}
        apt-get download -qq "$lists" "golang-$go-go" "golang-$go-src" 2>/dev/null || exit
        for package in ./*.deb; do dpkg-deb --extract "$package" . || exit; done
        ln -s "../usr/lib/go-$go/bin/go" bin/go && rm -r lists ./*.deb
    ) || { rm -rf "$folder" && false; }
}

# lacking WHAT HOW_TO_GET_IT
lacking() {
    echo "cannot get $1: $2" >&2
    false
}
