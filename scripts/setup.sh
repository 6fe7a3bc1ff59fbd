# shellcheck shell=bash
# What the other scripts share: finding the toolchain, and installing the system packages that are missing.
# They source this file. All that it says goes to standard error, because standard output is the game's.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# SDL is built from source, with cmake. Debian's package of it is only here for the X11 and Wayland headers that it
# brings: without them the build succeeds, but can open no window.
build_packages=(build-essential cmake pkg-config libasound2-dev libsdl2-dev)
# GL is loaded at run time: through GLX for a window, and through EGL for a screenshot without one.
graphics_packages=(libgl1 libglx-mesa0 libegl1 libegl-mesa0 libgles2 libgl1-mesa-dri)

say() {
    printf '%s\n' "$@" >&2
}

fail() {
    say "error: $1" "${@:2}"
    exit 1
}

find_rust() {
    if ! command -v cargo >/dev/null; then
        # rustup adds itself to the PATH of new shells only.
        PATH="${CARGO_HOME:-$HOME/.cargo}/bin:$PATH"
    fi
    command -v cargo >/dev/null || fail "Rust is not installed." "Install it with rustup: https://rustup.rs"

    local needed found
    needed=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' "$root/Cargo.toml")
    found=$(rustc --version | cut -d ' ' -f 2)
    if [[ $(printf '%s\n' "$needed" "$found" | sort -V | head -n 1) != "$needed" ]]; then
        fail "Spindle needs Rust $needed or newer, and this is $found." "Run: rustup update stable"
    fi
}

# Installs those of the given Debian packages that are missing.
install_packages() {
    local package missing=() as_root=()
    for package in "$@"; do
        if ! dpkg-query --show --showformat '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed; then
            missing+=("$package")
        fi
    done
    ((${#missing[@]})) || return 0

    if ((EUID != 0)); then
        command -v sudo >/dev/null || fail "packages are missing, and there is no sudo to install them with." \
            "As root, run: apt-get update && apt-get install ${missing[*]}"
        as_root=(sudo)
    fi
    say "Installing with ${as_root[*]:+sudo }apt-get: ${missing[*]}"
    # One package source that does not answer fails the update, though the others may well have all that is needed.
    "${as_root[@]}" apt-get update -qq >&2 || true
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install --yes -qq --no-install-recommends -o DPkg::Lock::Timeout=120 "${missing[@]}" >&2
}

# Where there is no apt-get: says what to install, unless the given commands and what the build needs are there.
require_commands() {
    local name missing=()
    # On Windows, cargo finds Visual Studio's compiler by itself.
    [[ $(uname) == *_NT* ]] || set -- cc "$@"
    for name in cmake "$@"; do
        command -v "$name" >/dev/null || missing+=("$name")
    done
    if [[ $(uname) == Linux ]]; then
        for name in alsa sdl2; do
            pkg-config --exists "$name" 2>/dev/null || missing+=("$name (development files, and pkg-config)")
        done
    fi
    ((${#missing[@]} == 0)) || fail "this script installs packages on Debian and Ubuntu only. Please install:" \
        "${missing[@]/#/  }" \
        "What the build needs:" \
        "  Fedora: dnf install gcc gcc-c++ make cmake pkgconf alsa-lib-devel SDL2-devel mesa-dri-drivers" \
        "  Arch:   pacman -S base-devel cmake alsa-lib sdl2 mesa" \
        "  macOS:  xcode-select --install; brew install cmake"
}

# Makes the machine ready to build and run Spindle. Each argument is one more tool, as COMMAND=DEBIAN_PACKAGE.
set_up() {
    find_rust
    if command -v apt-get >/dev/null && command -v dpkg-query >/dev/null; then
        install_packages "${build_packages[@]}" "${graphics_packages[@]}" "${@#*=}"
    else
        require_commands "${@%=*}"
    fi
}

# Runs a command of cargo for another target: cargo_for TARGET COMMAND [ARGUMENT...]
# The target comes from rustup. Where that cannot get it, micromamba installs a second Rust from conda-forge.
cargo_for() {
    local target=$1 command=$2 second="$root/target/cross-rust" version=1.96.0 path=$PATH
    if [[ ! -d $(rustc --print target-libdir --target "$target") ]]; then
        if [[ -d $second ]] || ! rustup target add "$target" >&2; then
            path="$second/bin:$PATH"
        fi
    fi
    if [[ $path != "$PATH" && ! -d $second/lib/rustlib/$target ]]; then
        command -v micromamba >/dev/null || fail "Rust's target $target is missing." "Run: rustup target add $target"
        say "Installing with micromamba: Rust $version for $target"
        micromamba "$([[ -d $second ]] && echo install || echo create)" --quiet --yes --prefix "$second" \
            --channel conda-forge "rust=$version" "rust-std-$target=$version" >&2
    fi
    PATH=$path cargo "$command" --locked --target "$target" --target-dir "$root/target/cross" "${@:3}"
}
