"""The GDScript that is embedded in the binary."""

import re
from pathlib import Path

_SUFFIX = "_GodotMcp"
_DECLARED = re.compile(r"^(?:const ([A-Z][a-z]\w*) = preload|enum (\w+)|class (\w+))", re.MULTILINE)
_COMMENT_OR_STRING = r"""#.*|"{3}[\s\S]*?"{3}|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*\'"""
_TOKEN = re.compile(_COMMENT_OR_STRING + r"|(?<![\w.])(?P<chain>[A-Z]\w*(?:\.[A-Z]\w*)*)")


def _with_private_types(source: str, types: set[str]) -> str:
    def rename(token: re.Match[str]) -> str:
        parts = (token["chain"] or "").split(".")
        if parts[0] not in types:
            return token[0]
        return ".".join(part + _SUFFIX if part in types else part for part in parts)

    return _TOKEN.sub(rename, source)


def read_scripts(folder: Path) -> dict[str, str]:
    """Each file's text by its path.

    Where a type is named, Godot prefers a project's class_name or autoload to the script's own
    constant. So our types get names that no project has: many have a Game or a Settings.
    """
    files = {
        file.relative_to(folder).as_posix(): file.read_text(encoding="utf-8")
        for file in sorted(folder.rglob("*"))
        if file.suffix in (".gd", ".cfg")
    }
    types = {"".join(groups) for text in files.values() for groups in _DECLARED.findall(text)}
    return {
        path: _with_private_types(text, types) if path.endswith(".gd") else text
        for path, text in files.items()
    }
