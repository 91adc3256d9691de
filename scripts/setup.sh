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

# build FOLDER [MESON OPTIONS]
build() {
  [[ -f $1/build.ninja ]] || meson setup "$@" >/dev/null
  ninja -C "$1" --quiet
}

# Builds build/godot-mcp and exports GODOT_PATH.
set_up() {
  install_packages gcc libc6-dev meson ninja-build pkg-config python3-jinja2 \
    libjsmn-dev libmd-dev libpng-dev libuv1-dev "$@"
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
