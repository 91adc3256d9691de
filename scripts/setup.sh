# shellcheck shell=bash
# Sourced by the other scripts: installs what is missing on Debian, and builds.

cd "$(dirname "${BASH_SOURCE[0]}")/.."
# Debian's, which sees the python3-* packages whatever else is on PATH.
python=/usr/bin/python3

install_packages() {
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "Installing ${missing[*]}"
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# find_tool NAME [CONDA SPEC]: prints the path of a program that Debian 12 lacks.
find_tool() {
  local prefix=$PWD/build/tools/$1
  PATH=$PATH:$prefix/bin command -v "$1" && return
  command -v micromamba >/dev/null || { echo "Install $1, or micromamba to fetch it" >&2 && return 1; }
  micromamba create -qy -p "$prefix" -c conda-forge "${2:-$1}" >/dev/null && echo "$prefix/bin/$1"
}

# configure FOLDER [MESON OPTIONS]
configure() {
  local output
  [[ -f $1/build.ninja ]] || output=$(meson setup "$@") || { echo "$output" >&2 && return 1; }
}

# build FOLDER [MESON OPTIONS]
build() {
  configure "$@"
  ninja -C "$1" --quiet
}

install_build_packages() {
  install_packages gcc libc6-dev meson ninja-build pkg-config python3-jinja2 \
    libjsmn-dev libmd-dev libpng-dev libuv1-dev "$@"
}

# Builds build/godot-mcp and exports GODOT_PATH.
set_up() {
  install_build_packages "$@"
  build build
  if [[ -z ${GODOT_PATH:-} ]] && ! build/godot-mcp doctor >/dev/null; then
    echo "Fetching Godot"
    install_packages patchelf
    [[ -n $(apt-get indextargets) ]] || { ((EUID == 0)) && apt-get update -qq; } || sudo apt-get update -qq
    GODOT_PATH=$(scripts/get-godot 2>build/get-godot.log) || { cat build/get-godot.log; return 1; }
    export GODOT_PATH
  fi
  GODOT_PATH=$(build/godot-mcp call get_godot_version | "$python" -c 'import json; print(json.loads(input())["path"])')
  export GODOT_PATH
}
