"""Each form that users install, used from outside the checkout as its instructions say."""

import json
import os
import platform
import re
import shutil
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest
from support.paths import BINARY, BUILD, ROOT, godot, optional_folder
from support.registry import registry_of
from support.server import environment

HERE = Path(__file__).parent
# What scripts/package wrote. Without it, the program under test is packed in the same way.
DIST = optional_folder("GODOT_MCP_DIST")
PROJECT = (ROOT / "meson.build").read_text()
VERSION = re.search(r"\bversion: '(.+)'", PROJECT)[1]
NPM_PACKAGE = re.search(r"npm_package = '(.+)'", PROJECT)[1]
CPU = "arm64" if platform.machine().lower() in ("arm64", "aarch64") else "x64"
SYSTEM = {"win32": "windows", "darwin": "macos"}.get(sys.platform, "linux") + "-" + CPU
STEM = f"godot-mcp-{VERSION}-{SYSTEM}"

needs_node_tools = pytest.mark.skipif(
    not (HERE / "node_modules").exists(), reason="scripts/test-packages installs its npm tools"
)


@pytest.fixture(scope="session")
def dist(tmp_path_factory):
    if DIST:
        return DIST
    if SYSTEM != "linux-x64":
        pytest.skip("GODOT_MCP_DIST is not set")
    out = tmp_path_factory.mktemp("packed") / "dist"
    assemble = [sys.executable, ROOT / "scripts/packaging/assemble.py"]
    subprocess.run([*assemble, out, f"{SYSTEM}={BUILD}"], check=True)
    return out


@pytest.fixture
def works(start_server, game, tmp_path):
    """Has the server that a command starts edit a scene, and playtest the edit."""

    def check(*command, cwd=tmp_path, **variables):
        server = start_server(command=command, cwd=cwd, XDG_CACHE_HOME=None, **variables)
        installed = game.using(server)
        assert installed.set("main.tscn", "Coins/Coin2", {"points": 40})
        collected = {"op": "wait_until", "expression": "Score.total > 40", "maxFrames": 600}
        assert installed.call("run_playtest", steps=[collected], headless=True)["passed"]

    return check


def unpack(archive, folder):
    if archive.suffix == ".gz":
        shutil.unpack_archive(archive, folder)
        return
    with zipfile.ZipFile(archive) as entries:
        for entry in entries.infolist():
            Path(entries.extract(entry, folder)).chmod(entry.external_attr >> 16)


def contents(archive):
    if archive.suffix in (".zip", ".mcpb"):
        with zipfile.ZipFile(archive) as entries:
            return {name: entries.read(name) for name in entries.namelist()}
    with tarfile.open(archive) as entries:
        return {entry.name: entries.extractfile(entry).read() for entry in entries}


def test_the_archive(dist, tmp_path, works):
    unpack(dist / (STEM + (".zip" if os.name == "nt" else ".tar.gz")), tmp_path / "a b")
    works(tmp_path / "a b" / STEM / "godot-mcp")


def test_the_codex_plugin(dist, tmp_path, works):
    unpack(dist / f"{STEM}-codex.zip", tmp_path)
    root = tmp_path / f"{STEM}-codex"
    [listed] = json.loads((root / ".agents/plugins/marketplace.json").read_text())["plugins"]
    plugin = root / listed["source"]["path"]
    servers = plugin / json.loads((plugin / ".codex-plugin/plugin.json").read_text())["mcpServers"]
    launch = json.loads(servers.read_text())["mcpServers"]["godot"]
    assert {"GODOT_PATH", "DISPLAY"} <= set(launch["env_vars"])
    works(plugin / launch["command"], cwd=plugin / launch["cwd"])


@needs_node_tools
def test_the_mcpb_bundle(dist, tmp_path, works):
    def install(**settings):
        command = ["node", HERE / "open_bundle.js", dist / f"{STEM}.mcpb", tmp_path / "bundle"]
        return json.loads(
            subprocess.check_output([*command, json.dumps(settings)]).splitlines()[-1]
        )

    assert install()["env"] == {"GODOT_PATH": "", "GODOT_READ_ONLY": "false"}
    launch = install(godot_path=godot())
    works(launch["command"], *launch["args"], **launch["env"])


def test_npx(dist, tmp_path, works):
    npx = [shutil.which("npx"), "-y", NPM_PACKAGE]
    with registry_of(dist) as (address, downloads):
        npm = {
            "npm_config_registry": address,
            "npm_config_cache": tmp_path / "cache",
            "npm_config_update_notifier": "false",
            "npm_config_audit": "false",
            "npm_config_ignore_scripts": "true",
        }
        works(*npx, **npm)
        names = [f"{NPM_PACKAGE}-{VERSION}.tgz", f"{NPM_PACKAGE}-{SYSTEM}-{VERSION}.tgz"]
        assert sorted(downloads) == names

        def run(*words):
            variables = environment(tmp_path / "home", **npm)
            return subprocess.run([*npx, *words], env=variables, cwd=tmp_path, capture_output=True)

        launch = json.loads(run("config", "cursor").stdout)["mcpServers"]["godot"]
        assert [launch["command"], *launch["args"]][-3:] == ["npx", "-y", NPM_PACKAGE]
        assert run("no-such-command").returncode == 2


def test_the_launcher_says_what_is_missing(dist, tmp_path):
    shutil.unpack_archive(dist / f"{NPM_PACKAGE}-{VERSION}.tgz", tmp_path)
    ran = subprocess.run(["node", tmp_path / "package/launcher.js"], capture_output=True, text=True)
    assert (ran.returncode, ran.stdout) == (1, "") and f"{SYSTEM} is not installed" in ran.stderr


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="this is no git checkout")
def test_meson_install_from_a_clone(tmp_path, works):
    clone, prefix = tmp_path / "clone", tmp_path / "prefix"
    # Unoptimised, it builds in a third of the time.
    options = [] if DIST else ["--buildtype=plain"]
    for command in (
        ["git", "clone", "-q", ROOT.as_uri(), clone],
        ["meson", "setup", clone / "build", clone, "--prefix", prefix, *options],
        ["meson", "install", "-C", clone / "build"],
    ):
        subprocess.run(command, check=True)
    clone.rename(tmp_path / "gone")
    assert [path.stem for path in prefix.rglob("*") if path.is_file()] == ["godot-mcp"]
    works(prefix / "bin/godot-mcp")


def test_every_package_has_the_version_and_the_licences(dist):
    archives = [path for path in dist.iterdir() if path.name != "SHA256SUMS"]
    assert len(archives) >= 5
    for archive in archives:
        files = {"/" + name: content for name, content in contents(archive).items()}
        assert VERSION in archive.name and any(name.endswith("/LICENSE") for name in files)
        for name, content in files.items():
            if name.endswith(("/package.json", "/manifest.json", "/plugin.json")):
                manifest = json.loads(content)
                pinned = manifest.get("optionalDependencies", {}).values()
                assert {manifest["version"], *pinned} == {VERSION} and "scripts" not in manifest
            if Path(name).stem == "godot-mcp":
                for library in ("jsmn", "libmd", "libpng", "libuv", "zlib"):
                    assert files[f"{name.rpartition('/')[0]}/licenses/{library}.txt"]


def test_the_changelog_has_this_version():
    assert f"\n## {VERSION}" in (ROOT / "CHANGELOG.md").read_text()


@needs_node_tools
@pytest.mark.parametrize("era", ["legacy", "modern"])
def test_the_inspectors_strict_mode_finds_nothing(tmp_path, era):
    inspector = shutil.which("mcp-inspector", path=HERE / "node_modules/.bin")
    ran = subprocess.run(
        [inspector, "--cli", BINARY, "--protocol-era", era, "--method", "tools/list", "--strict"],
        capture_output=True,
        text=True,
        env=environment(tmp_path),
    )
    assert (ran.returncode, ran.stderr) == (0, "") and json.loads(ran.stdout)["tools"]
