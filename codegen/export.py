"""The contract as plain JSON Schema 2020-12, with references and x- keywords resolved."""

from itertools import combinations
from typing import Any

from .model import (
    Array,
    Boolean,
    Case,
    Choice,
    Enum,
    Field,
    Map,
    Number,
    Opaque,
    String,
    Struct,
    Tool,
    Type,
)

Schema = dict[str, Any]


def present(**keywords: Any) -> Schema:
    return {key: value for key, value in keywords.items() if value not in (None, "", [], {})}


def annotations(tool: Tool) -> dict[str, bool]:
    return {
        "readOnlyHint": tool.access in ("read", "inspect"),
        "destructiveHint": tool.destructive,
        # The project's own scripts run unconfined.
        "openWorldHint": tool.access in ("inspect", "execute", "write"),
    }


def export_tool(tool: Tool) -> Schema:
    return {
        "name": tool.name,
        "description": tool.description,
        "toolset": tool.toolset,
        "core": tool.core,
        "access": tool.access,
        "session": tool.session,
        "annotations": annotations(tool),
        "inputSchema": _Exporter().root(tool.arguments),
        "outputSchema": _Exporter().root(tool.result),
        "examples": tool.examples,
    }


class _Exporter:
    def __init__(self) -> None:
        self._recursive: dict[str, Schema] = {}

    def root(self, struct: Struct) -> Schema:
        return self._struct(struct) | present(**{"$defs": self._recursive})

    def _type(self, kind: Type) -> Schema:
        match kind:
            case Opaque():
                return {}
            case Boolean():
                return {"type": "boolean"}
            case Number(whole, low, high):
                return present(type="integer" if whole else "number", minimum=low, maximum=high)
            case String(shortest, longest, _, pattern, _):
                return present(
                    type="string", minLength=shortest, maxLength=longest, pattern=pattern
                )
            case Enum(_, values):
                return {"type": "string", "enum": values}
            case Array(_, item, fewest, most, unique):
                limits = present(minItems=fewest, maxItems=most, uniqueItems=unique or None)
                return {"type": "array", "items": self._type(item)} | limits
            case Map(_, item, fewest, most):
                limits = present(minProperties=fewest, maxProperties=most)
                return {"type": "object", "additionalProperties": self._type(item)} | limits
        assert isinstance(kind, Struct)
        if not kind.recursive:
            return self._struct(kind)
        if kind.name not in self._recursive:
            self._recursive[kind.name] = {}
            self._recursive[kind.name] = self._struct(kind)
        return {"$ref": f"#/$defs/{kind.name}"}

    def _field(self, field: Field) -> Schema:
        schema = self._type(field.type)
        if field.nullable:
            schema = {"anyOf": [schema, {"type": "null"}]}
        return schema | present(description=field.description, default=field.default)

    def _struct(self, struct: Struct) -> Schema:
        return {
            "type": "object",
            "properties": {field.name: self._field(field) for field in struct.fields},
        } | present(
            required=[field.name for field in struct.fields if field.required],
            additionalProperties=False if struct.closed else None,
            oneOf=[_case(struct, case) for case in struct.cases],
            allOf=[_choice(choice) for choice in struct.choices],
        )


def _case(struct: Struct, case: Case) -> Schema:
    assert struct.tag
    properties: Schema = {struct.tag.name: {"const": case.value}}
    for name, number in case.narrowed.items():
        properties[name] = present(minimum=number.minimum, maximum=number.maximum)
    properties |= dict.fromkeys(struct.foreign_to(case), False)
    choices = [_choice(choice) for choice in case.choices]
    return present(properties=properties, required=case.required, allOf=choices)


def _choice(choice: Choice) -> Schema:
    if choice.required:
        return {"oneOf": [{"required": [name]} for name in choice.names]}
    return {"not": {"anyOf": [{"required": list(pair)} for pair in combinations(choice.names, 2)]}}
