#!/bin/sh
# Installs skillshelf @VERSION@ for Linux or macOS, with its man page and completions.
#
#     sh install.sh [PREFIX]
#
# PREFIX is ~/.local unless given. Nothing outside it is changed.
set -eu

version='@VERSION@'
release='@RELEASE@'
checksums='@CHECKSUMS@'

fail() {
    echo "error: $1" >&2
    exit 1
}

has() {
    command -v "$1" >/dev/null
}

this_target() {
    case $(uname -m) in
    x86_64 | amd64) processor=x86_64 ;;
    aarch64 | arm64) processor=aarch64 ;;
    *) processor=unknown ;;
    esac
    case $(uname -s) in
    Linux) echo "$processor-unknown-linux-musl" ;;
    Darwin) echo "$processor-apple-darwin" ;;
    *) echo unknown ;;
    esac
}

download() {
    if has curl; then
        curl --fail --silent --show-error --location --output "$2" "$1"
    elif has wget; then
        wget -q -O "$2" "$1"
    else
        fail "the download needs curl or wget"
    fi
}

sha256() {
    if has sha256sum; then
        sha256sum <"$1"
    elif has shasum; then
        shasum -a 256 <"$1"
    else
        fail "checking the download needs sha256sum or shasum. Nothing was installed."
    fi
}

# Renames the copy into place, because a program that is running cannot be overwritten.
place() {
    mkdir -p "$(dirname "$2")"
    cp "$1" "$2.new"
    mv -f "$2.new" "$2"
}

main() {
    prefix=${1:-$HOME/.local}
    case $prefix in
    -*) fail "usage: sh install.sh [PREFIX]" ;;
    esac

    name=skillshelf-$version-$(this_target)
    archive=$name.tar.gz
    expected=$(echo "$checksums" | sed -n "s/  $archive\$//p")
    [ -n "$expected" ] || fail "this script has no build for $(uname -sm). See $release"

    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
    trap 'exit 1' HUP INT TERM
    download "$release/$archive" "$scratch/$archive" || fail "cannot download $release/$archive"
    actual=$(sha256 "$scratch/$archive")
    [ "${actual%% *}" = "$expected" ] || fail "$archive does not match its checksum. Nothing was installed."
    tar -xzf "$scratch/$archive" -C "$scratch"

    from=$scratch/$name
    place "$from/skillshelf" "$prefix/bin/skillshelf"
    place "$from/man/skillshelf.1" "$prefix/share/man/man1/skillshelf.1"
    place "$from/completions/skillshelf.bash" "$prefix/share/bash-completion/completions/skillshelf"
    place "$from/completions/skillshelf.fish" "$prefix/share/fish/vendor_completions.d/skillshelf.fish"
    place "$from/completions/_skillshelf" "$prefix/share/zsh/site-functions/_skillshelf"
    for licence in LICENSE-APACHE LICENSE-MIT LICENSES-THIRD-PARTY; do
        place "$from/$licence" "$prefix/share/doc/skillshelf/$licence"
    done

    echo "Installed skillshelf $version as $prefix/bin/skillshelf."
    case :$PATH: in
    *:"$prefix/bin":*) ;;
    *) echo "Add $prefix/bin to your PATH." ;;
    esac
}

# Nothing runs until this last line, so a script that was cut short on its way to `sh` does nothing.
main "$@"
