"""Packs built programs: `assemble.py OUT SYSTEM=BUILD...`. The same input gives the same bytes."""

import gzip
import hashlib
import io
import json
import re
import stat
import sys
import tarfile
import zipfile
from pathlib import Path

import manifests
from manifests import NAME, SYSTEMS, Manifest, Release, System

Files = dict[str, bytes]

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
EXECUTABLES = {system.program for system in SYSTEMS.values()} | {"launcher.js"}
# 1985-10-26, the date that npm gives every file.
EPOCH = 499162500


def mode(name: str) -> int:
    return 0o755 if Path(name).name in EXECUTABLES else 0o644


def write_tar(path: Path, files: Files) -> None:
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode="w") as archive:
        for name, content in sorted(files.items()):
            entry = tarfile.TarInfo(name)
            entry.size, entry.mode, entry.mtime = len(content), mode(name), EPOCH
            archive.addfile(entry, io.BytesIO(content))
    path.write_bytes(gzip.compress(stream.getvalue(), compresslevel=6, mtime=0))


def write_zip(path: Path, files: Files) -> None:
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in sorted(files.items()):
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (stat.S_IFREG | mode(name)) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)


def under(folder: str, files: Files) -> Files:
    return {f"{folder}/{name}": content for name, content in files.items()}


def encode(manifest: Manifest) -> bytes:
    return json.dumps(manifest, indent=2).encode() + b"\n"


def read(*patterns: str) -> Files:
    paths = [path for pattern in patterns for path in ROOT.glob(pattern)]
    return {path.relative_to(ROOT).as_posix(): path.read_bytes() for path in paths}


def release_of(build: Path) -> Release:
    """As meson.build has it, by way of the header that the program was compiled with."""
    defined = dict(
        re.findall(r'GODOT_MCP_(\w+) "(.*)"', (build / "generated/version.h").read_text())
    )
    return Release(defined["VERSION"], defined["NPM_PACKAGE"])


def licences(system: System) -> Files:
    """Debian's notice for each library that is linked in, and the texts that those refer to."""
    installed = {"jsmn": "libjsmn-dev"}
    sources = {}
    if system.node_platform == "linux":
        installed |= {"libmd": "libmd-dev", "libpng": "libpng-dev", "libuv": "libuv1-dev"}
        installed |= {"zlib": "zlib1g-dev", "glibc": "libc6-dev"}
    else:
        sources = {"libmd": "libmd", "libpng": "libpng1.6", "libuv": "libuv1", "zlib": "zlib"}
    if system.node_platform == "win32":
        installed["mingw-w64"] = "mingw-w64-common"
    paths = {name: Path("/usr/share/doc", package) for name, package in installed.items()}
    paths |= {name: ROOT / "build/cross/sources" / it / "debian" for name, it in sources.items()}
    files = {f"{name}.txt": (path / "copyright").read_bytes() for name, path in paths.items()}
    common = Path("/usr/share/common-licenses")
    for text in common.iterdir():
        if any(bytes(text) in notice for notice in files.values()) and not text.is_symlink():
            files[f"common/{text.name}"] = text.read_bytes()
    return under("licenses", files | {"README.md": (HERE / "licenses.md").read_bytes()})


def pack_system(out: Path, release: Release, system: System, build: Path) -> None:
    stem = f"{NAME}-{release.version}-{system.name}"
    program = read("LICENSE") | licences(system)
    program[system.program] = (build / system.program).read_bytes()

    archive = under(stem, program | read("README.md", "CHANGELOG.md", "docs/*.md"))
    if system.node_platform == "win32":
        write_zip(out / f"{stem}.zip", archive)
    else:
        write_tar(out / f"{stem}.tar.gz", archive)

    manifest = encode(manifests.bundle(release, system))
    write_zip(out / f"{stem}.mcpb", program | {"manifest.json": manifest})

    package = program | {"package.json": encode(manifests.npm_binary(release, system))}
    name = f"{release.npm_package}-{system.name}-{release.version}.tgz"
    write_tar(out / name, under("package", package))

    plugin = program | {
        ".codex-plugin/plugin.json": encode(manifests.codex_plugin(release)),
        ".mcp.json": encode(manifests.codex_servers(system)),
    }
    listing = {".agents/plugins/marketplace.json": encode(manifests.codex_marketplace())}
    marketplace = under(f"plugins/{NAME}", plugin) | listing
    write_zip(out / f"{stem}-codex.zip", under(f"{stem}-codex", marketplace))


def pack_launcher(out: Path, release: Release) -> None:
    package = read("LICENSE", "README.md") | {
        "package.json": encode(manifests.npm_launcher(release)),
        "launcher.js": (HERE / "launcher.js").read_bytes(),
    }
    write_tar(out / f"{release.npm_package}-{release.version}.tgz", under("package", package))


def main(out: Path, builds: dict[str, Path]) -> None:
    [release] = {release_of(build) for build in builds.values()}
    out.mkdir(parents=True)
    for name, build in builds.items():
        pack_system(out, release, SYSTEMS[name], build)
    pack_launcher(out, release)
    sums = [
        f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {path.name}\n"
        for path in sorted(out.iterdir())
    ]
    (out / "SHA256SUMS").write_text("".join(sums))


if __name__ == "__main__":
    pairs = [word.split("=", 1) for word in sys.argv[2:]]
    main(Path(sys.argv[1]), {system: Path(build) for system, build in pairs})
