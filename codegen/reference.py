"""The rows of the tool reference's tables."""

from collections.abc import Iterator
from dataclasses import dataclass

from .listing import describe, type_name
from .model import Array, Enum, Field, Map, Struct, Type


@dataclass
class Row:
    name: str
    type: str
    required: bool
    description: str


def rows(struct: Struct, prefix: str = "", enclosing: tuple[Struct, ...] = ()) -> Iterator[Row]:
    for field in struct.fields:
        name = prefix + field.name
        kind = _spell(field.type) + (" or null" if field.nullable else "")
        yield Row(name, kind, field.required, _describe(field, struct).replace("|", "\\|"))
        inner = field.type
        while isinstance(inner, Array | Map):
            name += "[]" if isinstance(inner, Array) else ".*"
            inner = inner.item
        if isinstance(inner, Struct) and inner not in (*enclosing, struct):
            yield from rows(inner, name + ".", (*enclosing, struct))


def _spell(kind: Type) -> str:
    if isinstance(kind, Enum):
        return ", ".join(f"`{value}`" for value in kind.values)
    if isinstance(kind, Array):
        return f"array of {_spell(kind.item)}"
    return type_name(kind)


def _describe(field: Field, owner: Struct) -> str:
    parts = [describe(field, owner)]
    if isinstance(field.type, Array | Map) and field.type.max_count is not None:
        parts.append(f"At most {field.type.max_count}.")
    for choice in owner.choices + [choice for case in owner.cases for choice in case.choices]:
        if field.name == choice.names[0]:
            amount = "Exactly" if choice.required else "At most"
            parts.append(f"{amount} one of {', '.join(choice.names)}.")
    return " ".join(parts).strip()
