name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  checks:
    name: Linters, and every test under sanitizers
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 45
    steps:
      - run: apt-get update -qq && apt-get install -y -qq git ca-certificates
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: git config --global --add safe.directory '*' && scripts/test

  packages:
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 30
    steps:
      - run: apt-get update -qq && apt-get install -y -qq git ca-certificates xz-utils
      - uses: actions/checkout@v4
      - uses: mlugg/setup-zig@v2
        with:
          version: 0.15.2
      - run: scripts/package
      - uses: actions/upload-artifact@v4
        with:
          name: dist
          path: build/dist

  native:
    name: ${{ matrix.system }}, Godot ${{ matrix.godot }}
    needs: packages
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        system: [linux, windows, macos]
        # A prefix: the newest stable release that has it.
        godot: ["4.4", "4"]
        include:
          - {system: linux, runner: ubuntu-24.04, asset: linux.x86_64}
          - {system: windows, runner: windows-2025, asset: win64.exe}
          - {system: macos, runner: macos-15, asset: macos.universal}
    env:
      PYTHONUTF8: "1"
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: |
          python -m pip install -q jinja2 jsonschema meson ninja pytest pytest-xdist
          npm ci --prefix tests/client
          npm install --no-package-lock --ignore-scripts --prefix tests/install

      - name: Fetch Godot
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: godotengine/godot
          WANTED: ${{ matrix.godot }}
          ASSET: ${{ matrix.asset }}
        run: |
          tag=$(gh release list --limit 100 --json tagName --jq '.[].tagName' |
            grep "^${WANTED}[.-].*stable$" | sort -V | tail -n 1)
          gh release download "$tag" --pattern "Godot_v${tag}_$ASSET.zip" --output godot.zip
          unzip -q godot.zip -d "$RUNNER_TEMP/godot"
          echo "GODOT_PATH=$RUNNER_TEMP/godot" >>"$GITHUB_ENV"

      - if: matrix.system == 'linux'
        run: |
          sudo apt-get update -qq
          sudo apt-get install -y -qq libcmocka-dev libjsmn-dev libmd-dev libpng-dev libuv1-dev \
            libgl1-mesa-dri mesa-vulkan-drivers xdotool xvfb
      - if: matrix.system == 'macos'
        run: |
          brew install cmocka jsmn libmd libpng libuv pkgconf
          echo "CPATH=$(brew --prefix)/include" >>"$GITHUB_ENV"
      - name: Build
        if: matrix.system != 'windows'
        run: meson setup build -Dwerror=false && meson compile -C build && meson test -C build

      - if: matrix.system == 'windows'
        uses: msys2/setup-msys2@v2
        with:
          msystem: UCRT64
          pacboy: cmocka:p gcc:p libmd:p libpng:p libuv:p meson:p pkgconf:p python-jinja:p
      - name: Fetch jsmn, which MSYS2 lacks
        if: matrix.system == 'windows'
        uses: actions/checkout@v4
        with:
          repository: zserge/jsmn
          ref: v1.1.0
          path: build-jsmn
      - name: Build with MinGW
        if: matrix.system == 'windows'
        shell: msys2 {0}
        run: |
          cp build-jsmn/jsmn.h "$MINGW_PREFIX/include"
          meson setup build -Dstatic=true -Dwerror=false && meson compile -C build && meson test -C build

      - uses: actions/download-artifact@v4
        with:
          name: dist
          path: build/dist
      - name: Test the build and the packages
        env:
          GODOT_MCP_DIST: build/dist
        run: python -m pytest -q -n auto --ignore tests/codegen

  release:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: [checks, native]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
          registry-url: https://registry.npmjs.org
      - uses: actions/download-artifact@v4
        with:
          name: dist
          path: dist
      - name: Check that the tag is the version in meson.build
        run: |
          version=${GITHUB_REF_NAME#v}
          ls "dist/godot-mcp-$version-linux-x64.tar.gz"
          awk -v wanted="$version" '/^## / { on = $2 == wanted; next } on' CHANGELOG.md >notes.md
          echo "VERSION=$version" >>"$GITHUB_ENV"
      - name: Attach the packages to a release
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --verify-tag --notes-file notes.md dist/*
      - name: Publish to npm, the launcher last
        env:
          NODE_AUTH_TOKEN: ${{ secrets.NPM_TOKEN }}
        run: |
          for package in dist/*64-"$VERSION".tgz dist/*[a-z]-"$VERSION".tgz; do
            npm publish "./$package" --access public
          done
