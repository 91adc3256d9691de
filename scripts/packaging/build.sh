# shellcheck shell=bash disable=SC2164
# Sourced after setup.sh: builds the server for a system, with its libraries linked in, on Debian.

cross=$PWD/build/cross
# Debian 12's libmd does not compile for macOS.
source_suite=trixie

# Unpacks Debian's sources of the libraries, which apt checks against the archive's signature.
fetch_sources() {
  [[ ! -d $cross/sources ]] || return 0
  install_packages dpkg-dev
  local apt=$cross/apt folder mirror
  rm -rf "$apt"
  mkdir -p "$apt"/{lists/partial,cache,none,sources}
  # shellcheck disable=SC2016
  mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' | grep -m1 '/debian/$')
  echo "deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $source_suite main" >"$apt/sources.list"
  local isolated=(-qq -o "Dir::Etc::sourcelist=$apt/sources.list" -o "Dir::Etc::sourceparts=$apt/none"
    -o "Dir::State::lists=$apt/lists" -o "Dir::Cache=$apt/cache" -o APT::Sandbox::User=root)
  apt-get "${isolated[@]}" update
  (cd "$apt/sources" && apt-get "${isolated[@]}" source cmocka libmd libpng1.6 libuv1 zlib)
  for folder in "$apt"/sources/*/; do mv "$folder" "${folder%/*/}/$(basename "$folder" | cut -d- -f1)"; done
  mv "$apt/sources" "$cross/sources"
  rm -rf "$apt"
}

# tool NAME COMMAND...: Meson, CMake and configure each want a tool to be one word.
tool() {
  printf '#!/usr/bin/env bash\nexec %s "$@"\n' "$(printf '%q ' "${@:2}")" >"$prefix/bin/$1"
  chmod +x "$prefix/bin/$1"
}

# cmake_library NAME [OPTIONS]
cmake_library() {
  cmake -S "$cross/sources/$1" -B "$prefix/work/$1" -GNinja -DCMAKE_BUILD_TYPE=Release \
    -DCMAKE_SYSTEM_NAME="${system^}" -DCMAKE_SYSTEM_PROCESSOR="$cpu" -DCMAKE_OSX_SYSROOT= \
    -DCMAKE_C_COMPILER="$prefix/bin/cc" -DCMAKE_AR="$prefix/bin/ar" -DCMAKE_RANLIB="$prefix/bin/ranlib" \
    -DCMAKE_RC_COMPILER="$prefix/bin/windres" -DCMAKE_INSTALL_NAME_TOOL=true \
    -DCMAKE_INSTALL_PREFIX="$prefix" -DCMAKE_INSTALL_LIBDIR=lib -DBUILD_SHARED_LIBS=OFF "${@:2}"
  ninja -C "$prefix/work/$1" install
}

# By hand, because Debian's source lacks the Windows files that zlib's own builds ask for.
build_zlib() (
  cd "$prefix/work"
  "$prefix/bin/cc" -O2 -c "$cross"/sources/zlib/{adler32,crc32,deflate,inffast,inflate,inftrees,trees,zutil}.c
  "$prefix/bin/ar" rcs "$prefix/lib/libz.a" ./*.o
  cp "$cross"/sources/zlib/{zlib,zconf}.h "$prefix/include"
  printf 'Name: zlib\nDescription: zlib\nVersion: 1\nLibs: -L%s/lib -lz\n' "$prefix" >"$prefix/lib/pkgconfig/zlib.pc"
)

build_libmd() (
  cp -a "$cross/sources/libmd" "$prefix/work" && cd "$prefix/work/libmd"
  CC=$prefix/bin/cc AR=$prefix/bin/ar RANLIB=$prefix/bin/ranlib STRIP=true \
    ./configure --host="$triple" --prefix="$prefix" --disable-shared
  make -C src install && make -C include install
  cp src/libmd.pc "$prefix/lib/pkgconfig"
)

build_libraries() {
  fetch_sources
  mkdir -p "$prefix"/{work,include,lib/pkgconfig}
  cp /usr/include/jsmn.h "$prefix/include"
  build_zlib
  build_libmd
  cmake_library libuv1 -DBUILD_TESTING=OFF -DLIBUV_BUILD_SHARED=OFF
  cmake_library libpng1.6 -DPNG_SHARED=OFF -DPNG_FRAMEWORK=OFF -DPNG_TESTS=OFF -DPNG_TOOLS=OFF \
    -DCMAKE_NO_SYSTEM_FROM_IMPORTED=ON -DZLIB_INCLUDE_DIR="$prefix/include" -DZLIB_LIBRARY="$prefix/lib/libz.a"
  [[ $system != windows ]] || cmake_library cmocka -DWITH_EXAMPLES=OFF
  rm -rf "$prefix/work"
}

write_cross_file() {
  cat >"$prefix/cross.ini" <<END
[binaries]
c = '$prefix/bin/cc'
ar = '$prefix/bin/ar'
strip = 'true'
windres = '$prefix/bin/windres'
pkgconfig = 'pkg-config'

[properties]
pkg_config_libdir = '$prefix/lib/pkgconfig'

[built-in options]
c_args = ['-isystem', '$prefix/include']

[host_machine]
system = '$system'
cpu_family = '$cpu'
cpu = '$cpu'
endian = 'little'
END
}

use_mingw() {
  local system=windows cpu=x86_64 triple=x86_64-w64-mingw32 name
  install_packages gcc-mingw-w64-x86-64-win32
  tool cc "$triple-gcc-win32"
  for name in ar ranlib windres; do tool "$name" "$triple-$name"; done
  prepare_prefix
}

# use_zig CPU
use_zig() {
  local system=darwin cpu=$1 triple=$1-apple-darwin zig
  zig=$(find_tool zig zig=0.15.2)
  tool cc "$zig" cc -target "$cpu-macos.11.0" -fno-define-target-os-macros
  # Debian 12's Meson knows no zig, whose linker takes the options of Apple's.
  # shellcheck disable=SC2016
  sed -i '1a [[ $1 != -Wl,-v && $1 != -Wl,--version ]] || { echo "PROJECT:ld-1 macosx_version" >&2; exit; }' "$prefix/bin/cc"
  tool ar "$zig" ar
  tool ranlib "$zig" ranlib
  prepare_prefix
}

prepare_prefix() {
  install_packages cmake make
  echo "Building the libraries for $target; see $prefix/log"
  build_libraries >"$prefix/log" 2>&1
  write_cross_file
}

# build_for TARGET [NINJA TARGETS]: builds in build/TARGET.
build_for() {
  local target=$1 prefix=$cross/$1 options=(-Dstatic=true)
  if [[ $target != linux-* ]]; then
    options+=(--cross-file "$prefix/cross.ini")
    if [[ ! -f $prefix/cross.ini ]]; then
      rm -rf "$prefix" && mkdir -p "$prefix/bin"
      case $target in
      windows-x64) use_mingw ;;
      macos-arm64) use_zig aarch64 ;;
      macos-x64) use_zig x86_64 ;;
      esac
    fi
  fi
  configure "build/$target" "${options[@]}"
  ninja -C "build/$target" --quiet "${@:2}"
}
