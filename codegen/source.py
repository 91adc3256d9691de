"""Schema files as located values, so that every complaint names a file and a JSON pointer."""

from __future__ import annotations

import json
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NoReturn, TypeVar

T = TypeVar("T")


class SchemaError(Exception):
    pass


@dataclass(frozen=True)
class Node:
    file: Path
    pointer: str
    value: Any

    def fail(self, problem: str) -> NoReturn:
        raise SchemaError(f"{self.file}#{self.pointer}: {problem}")

    def expect(self, kind: type[T]) -> T:
        if type(self.value) is not kind:
            self.fail(f"expected {kind.__name__}")
        checked: T = self.value
        return checked

    def __contains__(self, key: str) -> bool:
        return key in self.expect(dict)

    def __getitem__(self, key: str) -> Node:
        if key not in self:
            self.fail(f"'{key}' is missing")
        escaped = key.replace("~", "~0").replace("/", "~1")
        return Node(self.file, f"{self.pointer}/{escaped}", self.value[key])

    def optional(self, key: str, kind: type[T]) -> T | None:
        return self[key].expect(kind) if key in self else None

    def members(self, key: str) -> list[tuple[str, Node]]:
        return [(name, self[key][name]) for name in self.optional(key, dict) or {}]

    def elements(self, key: str) -> list[Node]:
        values = self.optional(key, list) or []
        return [Node(self.file, f"{self.pointer}/{key}/{i}", v) for i, v in enumerate(values)]

    def strings(self, key: str) -> list[str]:
        return [element.expect(str) for element in self.elements(key)]

    def choice(self, key: str, choices: Iterable[str]) -> str:
        chosen = self[key].expect(str)
        if chosen not in choices:
            self[key].fail(f"expected one of {', '.join(choices)}")
        return chosen

    def allow_only(self, keywords: Iterable[str]) -> None:
        for key in self.expect(dict):
            if key not in keywords:
                self[key].fail(f"unsupported keyword '{key}'")

    def referent(self) -> Node:
        """What this node's $ref points to."""
        reference = self["$ref"]
        location, _, name = reference.expect(str).partition("#/$defs/")
        file = (self.file.parent / location).resolve() if location else self.file
        if not file.is_file() or name not in load(file).value.get("$defs", {}):
            reference.fail(f"'{reference.value}' is not an entry of any file's $defs")
        return load(file)["$defs"][name]


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    result = dict(pairs)
    if len(result) != len(pairs):
        keys = [key for key, _ in pairs]
        raise ValueError(f"repeated key '{max(keys, key=keys.count)}'")
    return result


@cache
def load(file: Path) -> Node:
    try:
        text = file.read_text(encoding="utf-8")
        return Node(file, "", json.loads(text, object_pairs_hook=_without_repeats))
    except ValueError as error:
        raise SchemaError(f"{file}#: {error}") from error
