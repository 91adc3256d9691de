"""The fragments of C that the templates assemble."""

import re
from collections.abc import Iterable

from . import names
from .model import Array, Boolean, Enum, Field, Map, NamedType, Number, Opaque, String, Struct, Type

_ESCAPES = {ord("\n"): "\\n", ord("\t"): "\\t", ord('"'): '\\"', ord("\\"): "\\\\", ord("?"): "\\?"}


def string(text: str | None) -> str:
    if text is None:
        return "NULL"
    escaped = "".join(
        _ESCAPES.get(byte, chr(byte) if 32 <= byte < 127 else f"\\{byte:03o}")
        for byte in text.encode()
    )
    return f'"{escaped}"'


def long_string(text: str) -> str:
    pieces = re.findall(r"[^\n]{1,96}\n?|\n", text)
    return "\n    ".join(string(piece) for piece in pieces or [""])


def is_free_object(kind: Type) -> bool:
    """A map of opaque values stays a JSON object."""
    return isinstance(kind, Map) and isinstance(kind.item, Opaque)


def type_of(kind: Type) -> str:
    if isinstance(kind, Opaque) or is_free_object(kind):
        return "const Json *"
    match kind:
        case Boolean():
            return "bool"
        case Number(whole):
            return "int64_t" if whole else "double"
        case String():
            return "const char *"
        case Array(_, item):
            return _element_name(item) + "List"
        case Map(name):
            return name + "Map"
    assert isinstance(kind, Enum | Struct)
    return kind.name


def _element_name(kind: Type) -> str:
    spelling = type_of(kind)
    plain = {"const char *": "String", "const Json *": "Json", "int64_t": "Integer"}
    return (plain | {"double": "Number", "bool": "Boolean"}).get(spelling, spelling)


def list_types(types: list[NamedType]) -> dict[str, str]:
    """The element type of each list type to define. Arrays of one element type share theirs."""
    lists = {}
    for kind in types:
        if isinstance(kind, Array) and not isinstance(kind.item, String):
            lists[type_of(kind)] = type_of(kind.item)
        elif isinstance(kind, Map) and not is_free_object(kind):
            lists[type_of(kind)] = kind.name + "Entry"
    return lists


def constant(kind: Enum, value: str) -> str:
    return f"{names.snake(kind.name)}_{names.snake(value)}".upper()


def member(field: Field, prefix: str = "") -> str:
    own = prefix + names.snake(field.name) if prefix else names.member(field.name)
    return ".".join([*map(names.member, field.within), own])


def is_boxed(field: Field) -> bool:
    """A struct that may be absent is held by pointer."""
    return isinstance(field.type, Struct) and (field.nullable or not field.required)


def _may_be_absent(field: Field) -> bool:
    return field.nullable or (not field.required and field.default is None)


def has_flag(field: Field) -> bool:
    """Whether the struct needs has_<field>, because the field's own type has no NULL."""
    return _may_be_absent(field) and not is_boxed(field) and not type_of(field.type).endswith("*")


def presence(field: Field) -> str | None:
    """The condition under which `value` holds the field, or None if it always does."""
    if not _may_be_absent(field):
        return None
    if not has_flag(field):
        return f"value->{member(field)}"
    flag = f"value->{member(field, 'has_')}"
    return (
        f"{flag} || value->{member(field)}.count" if isinstance(field.type, Array | Map) else flag
    )


def declare(kind: Type, name: str) -> str:
    spelling = type_of(kind)
    return spelling + name if spelling.endswith("*") else f"{spelling} {name}"


def default(field: Field) -> str:
    match field.type:
        case Enum():
            return constant(field.type, field.default)
        case String():
            return string(field.default)
    return str(field.default).lower()


def mask(struct: Struct, chosen: Iterable[str]) -> str:
    order = [field.name for field in struct.fields]
    return hex(sum(1 << order.index(name) for name in chosen))


def traits(field: Field) -> str:
    kind = field.type
    takes_empty = isinstance(kind, Opaque) or (
        isinstance(kind, String) and not kind.min_length and not kind.check
    )
    flags = {
        "FIELD_REQUIRED": field.required,
        "FIELD_NULLABLE": field.nullable,
        "FIELD_OPAQUE": isinstance(kind, Opaque),
        "FIELD_TAKES_EMPTY": takes_empty,
    }
    return " | ".join(flag for flag, applies in flags.items() if applies) or "0"


def decode(kind: Type, json: str, out: str) -> str:
    """A call that checks `json` and stores it through the pointer `out`."""
    match kind:
        case Boolean():
            return f"decode_boolean(in, {json}, {out})"
        case Opaque():
            return f"decode_opaque(in, {json}, {out})"
        case Number(True, low, high):
            limits = f"{_bound(low, 'INT64_MIN')}, {_bound(high, 'INT64_MAX')}"
            return f"decode_integer(in, {json}, {limits}, {out})"
        case Number(False, low, high):
            limits = f"{_bound(low, '-HUGE_VAL')}, {_bound(high, 'HUGE_VAL')}"
            return f"decode_number(in, {json}, {limits}, {out})"
        case String():
            return f"decode_string(in, {json}, {_string_rule(kind)}, {out})"
    assert isinstance(kind, Enum | Array | Map | Struct)
    return f"{names.snake(kind.name)}_decode(in, {json}, {out})"


def _bound(value: float | None, unbounded: str) -> str:
    return unbounded if value is None else str(value)


def _string_rule(kind: String) -> str:
    rule = {
        "min_length": kind.min_length,
        "max_length": kind.max_length,
        "check": kind.check and f"check_{kind.check}",
        "path_kind": kind.path and f"PATH_KIND_{kind.path.kind.upper()}",
        "extensions": kind.path and kind.path.extensions and string(" ".join(kind.path.extensions)),
    }
    settings = ", ".join(f".{key} = {value}" for key, value in rule.items() if value)
    return f"(StringRule){{{settings or 0}}}"


def encode(kind: Type, value: str) -> str:
    """An expression that makes JSON of `value`."""
    if is_free_object(kind):
        return f"{value} ? {value} : json_object(arena)"
    match kind:
        case Boolean():
            return f"json_bool({value})"
        case Opaque():
            return f"{value} ? {value} : json_null()"
        case Number(whole):
            return f"json_{'integer' if whole else 'number'}(arena, {value})"
        case String():
            return f'json_string(arena, {value} ? {value} : "")'
        case Enum(name):
            return f"json_string(arena, {names.snake(name)}_names[{value}])"
    assert isinstance(kind, Array | Map | Struct)
    return f"{names.snake(kind.name)}_encode(arena, &{value})"
