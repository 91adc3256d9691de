"""What the schemas mean, apart from how they were written and what is made from them."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any


@dataclass
class Boolean:
    pass


@dataclass
class Opaque:
    """Any JSON value: a Godot Variant, which only its destination can check."""


@dataclass
class Number:
    whole: bool
    minimum: float | None
    maximum: float | None


@dataclass
class PathRule:
    kind: str
    extensions: list[str]


@dataclass
class String:
    min_length: int | None
    max_length: int | None
    # A C function, and the regular expression that says the same to other validators.
    check: str | None
    pattern: str | None
    path: PathRule | None


@dataclass(eq=False)
class Enum:
    name: str
    values: list[str]


@dataclass(eq=False)
class Array:
    name: str
    item: Type
    min_count: int | None
    max_count: int | None
    unique: bool


@dataclass(eq=False)
class Map:
    name: str
    item: Type
    min_count: int | None
    max_count: int | None


@dataclass
class Field:
    name: str
    type: Type
    required: bool
    nullable: bool
    description: str
    default: Any
    # The chain of included groups that holds it, outermost first.
    within: tuple[str, ...] = ()


@dataclass
class Choice:
    """At most one of the fields may be given; exactly one, if required."""

    names: list[str]
    required: bool


@dataclass
class Case:
    """The fields that go with one value of a union's tag."""

    value: str
    required: list[str]
    optional: list[str]
    narrowed: dict[str, Number]
    choices: list[Choice]


@dataclass(eq=False)
class Struct:
    name: str
    closed: bool = False
    recursive: bool = False
    groups: dict[str, Struct] = field(default_factory=dict)
    fields: list[Field] = field(default_factory=list)
    choices: list[Choice] = field(default_factory=list)
    tag: Field | None = None
    cases: list[Case] = field(default_factory=list)

    def foreign_to(self, case: Case) -> list[str]:
        """The fields that belong to other cases only."""
        claimed = {name for other in self.cases for name in other.required + other.optional}
        own = case.required + case.optional
        return [f.name for f in self.fields if f.name in claimed and f.name not in own]


Type = Boolean | Opaque | Number | String | Enum | Array | Map | Struct
NamedType = Enum | Array | Map | Struct


@dataclass
class Tool:
    name: str
    description: str
    toolset: str
    access: str
    session: str
    core: bool
    destructive: bool
    images: bool
    arguments: Struct
    result: Struct
    examples: list[dict[str, Any]]


@dataclass
class Message:
    """A request from C to GDScript, and its reply."""

    name: str
    description: str
    # What carries it: "mailbox" to an editor, and "channel" to any other engine.
    link: str
    request: Struct
    reply: Struct


@dataclass
class Contract:
    error_codes: dict[str, str]
    toolsets: dict[str, str]
    # Each comes after those that it holds by value.
    types: list[NamedType]
    tools: list[Tool]
    messages: list[Message]
