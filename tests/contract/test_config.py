"""`godot-mcp config`: what it prints must start this server, as it is set up now."""

import json
import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from support.paths import BINARY, WINDOWS, godot
from support.server import environment

CLIENTS = {
    "claude-code": ["mcpServers", "godot"],
    "claude-desktop": ["mcpServers", "godot"],
    "codex": ["mcp_servers", "godot"],
    "cursor": ["mcpServers", "godot"],
    "cline": ["mcpServers", "godot"],
    "vscode": ["servers", "godot"],
    "autohand": ["mcp", "servers", 0],
    "antigravity": ["mcpServers", "godot"],
}


@pytest.fixture
def config(tmp_path):
    def run(client, **variables):
        env = environment(tmp_path / "home", **variables)
        run.last = subprocess.run(
            [BINARY, "config", client], capture_output=True, encoding="utf-8", env=env, cwd=tmp_path
        )
        if run.last.returncode:
            return None
        entry = (tomllib if client == "codex" else json).loads(run.last.stdout)
        for key in CLIENTS[client]:
            entry = entry[key]
        return entry

    return run


def local(path):
    return Path(path.removeprefix("Z:"))


@pytest.mark.parametrize("client", CLIENTS)
def test_each_client_gets_the_program_and_its_settings(config, tmp_path, client):
    (tmp_path / "é 'games'").mkdir()
    entry = config(client, GODOT_ALLOWED_ROOTS="é 'games'", GODOT_TOOLSETS="core")
    assert local(entry["command"]).with_suffix("") == BINARY and entry["args"] == []
    assert local(entry["env"]["GODOT_ALLOWED_ROOTS"]) == tmp_path / "é 'games'"
    assert entry["env"]["GODOT_TOOLSETS"] == "core" and "GODOT_READ_ONLY" not in entry["env"]
    assert config.last.stderr.startswith("Add this to ")


@pytest.mark.skipif(WINDOWS or sys.platform != "linux", reason="only Linux has display variables")
def test_the_display_is_forwarded_by_name_where_the_client_can(config):
    assert config("codex")["env_vars"] == [
        "DISPLAY",
        "WAYLAND_DISPLAY",
        "XAUTHORITY",
        "XDG_RUNTIME_DIR",
    ]
    forms = {"claude-code": "${DISPLAY:-}", "vscode": "${env:DISPLAY}", "claude-desktop": ":7"}
    for client, form in forms.items():
        assert config(client, DISPLAY=":7")["env"] == {"GODOT_PATH": godot(), "DISPLAY": form}


@pytest.mark.skipif(WINDOWS, reason="the engine is reached through a symbolic link")
def test_an_engine_that_the_client_would_not_find_is_named_in_full(config, tmp_path):
    (tmp_path / "godot").symlink_to(godot())
    on_path = {"GODOT_PATH": None, "PATH": f"{tmp_path}:{os.defpath}"}
    for variables in ({"GODOT_PATH": "./godot"}, on_path):
        assert config("cursor", **variables)["env"] == {"GODOT_PATH": str(tmp_path / "godot")}


def test_a_missing_engine_is_a_warning_and_an_unknown_client_an_error(config):
    odd = '/no/"such"\\godot'
    assert config("codex", GODOT_PATH=odd)["env"] == {"GODOT_PATH": odd}
    assert "does not exist" in config.last.stderr
    assert config("emacs") is None and config.last.returncode == 2
    assert ", ".join(CLIENTS) in config.last.stderr
