"""The manifests of the npm packages, the MCPB bundle and the Codex plugin."""

from dataclasses import dataclass
from typing import Any

Manifest = dict[str, Any]

NAME = "godot-mcp"
SUMMARY = "Lets an AI agent build, run, see and test Godot 4 games."
AUTHOR = "The godot-mcp contributors"
KEYWORDS = ["godot", "mcp", "gamedev", "gdscript"]


@dataclass(frozen=True)
class System:
    name: str
    node_platform: str
    node_cpus: tuple[str, ...]

    @property
    def program(self) -> str:
        return NAME + (".exe" if self.node_platform == "win32" else "")


SYSTEMS = {
    system.name: system
    for system in (
        System("linux-x64", "linux", ("x64",)),
        System("windows-x64", "win32", ("x64", "arm64")),
        System("macos-arm64", "darwin", ("arm64",)),
        System("macos-x64", "darwin", ("x64",)),
    )
}


@dataclass(frozen=True)
class Release:
    version: str
    npm_package: str

    def common(self, name: str) -> Manifest:
        return {
            "name": name,
            "version": self.version,
            "description": SUMMARY,
            "author": {"name": AUTHOR},
            "license": "MIT",
            "keywords": KEYWORDS,
        }


def npm_launcher(release: Release) -> Manifest:
    """npm installs only the optional dependency whose os and cpu fit."""
    return release.common(release.npm_package) | {
        "bin": {NAME: "launcher.js"},
        "engines": {"node": ">=18"},
        "optionalDependencies": {
            f"{release.npm_package}-{system}": release.version for system in SYSTEMS
        },
    }


def npm_binary(release: Release, system: System) -> Manifest:
    return release.common(f"{release.npm_package}-{system.name}") | {
        "description": f"The {system.name} program of {release.npm_package}.",
        "os": [system.node_platform],
        "cpu": system.node_cpus,
        "preferUnplugged": True,
    }


def bundle(release: Release, system: System) -> Manifest:
    return release.common(NAME) | {
        "manifest_version": "0.3",
        "display_name": "Godot",
        "server": {
            "type": "binary",
            "entry_point": system.program,
            "mcp_config": {
                "command": "${__dirname}/" + system.program,
                "args": [],
                "env": {
                    "GODOT_PATH": "${user_config.godot_path}",
                    "GODOT_READ_ONLY": "${user_config.read_only}",
                },
            },
        },
        "tools_generated": True,
        "compatibility": {"platforms": [system.node_platform]},
        # A setting with no default would reach the server as the text of its placeholder.
        "user_config": {
            "godot_path": {
                "type": "file",
                "title": "Godot",
                "description": "Godot 4.4 or later. Leave it empty to search the usual places.",
                "default": "",
            },
            "read_only": {
                "type": "boolean",
                "title": "Read only",
                "description": "Write nothing and run no project code.",
                "default": False,
            },
        },
    }


def codex_marketplace() -> Manifest:
    """Codex installs a plugin from a list of them."""
    plugin = {
        "name": NAME,
        "source": {"source": "local", "path": f"./plugins/{NAME}"},
        "policy": {"installation": "AVAILABLE", "authentication": "ON_INSTALL"},
        "category": "Developer Tools",
    }
    return {"name": NAME, "interface": {"displayName": "Godot"}, "plugins": [plugin]}


def codex_plugin(release: Release) -> Manifest:
    return release.common(NAME) | {
        "mcpServers": "./.mcp.json",
        "interface": {
            "displayName": "Godot",
            "shortDescription": "Build and playtest Godot games",
            "longDescription": SUMMARY,
            "developerName": AUTHOR,
            "category": "Developer Tools",
            "capabilities": ["Read", "Write"],
            "defaultPrompt": ["Playtest my Godot game and mend what fails."],
        },
    }


def codex_servers(system: System) -> Manifest:
    """Codex passes on only the variables that are named."""
    settings = ["GODOT_PATH", "GODOT_READ_ONLY", "GODOT_ALLOWED_ROOTS", "GODOT_TOOLSETS"]
    display = ["DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "XDG_RUNTIME_DIR"]
    server = {"command": f"./{system.program}", "cwd": ".", "env_vars": settings + display}
    return {"mcpServers": {"godot": server}}
