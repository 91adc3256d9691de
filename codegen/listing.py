"""The entries of tools/list: the contract cut down to the keywords that every client takes.

Clients reject or mangle references, root unions, type lists and ranges. What those would say goes
into the descriptions, and the server enforces it.
"""

import json

from .export import Schema, annotations, present
from .model import Array, Boolean, Enum, Field, Map, Number, Opaque, String, Struct, Tool, Type

# No keyword for "any value" works everywhere. A client that cannot show this union shows a string,
# and the server accepts the value as JSON text.
_SCALARS = [{"type": kind} for kind in ("string", "number", "boolean", "object")]
ANY_VALUE = {"anyOf": [*_SCALARS, {"type": "array", "items": {"anyOf": _SCALARS}}]}


def list_entry(tool: Tool) -> Schema:
    return present(
        name=tool.name,
        description=tool.description,
        inputSchema=_argument(tool.arguments, ()) | _properties(tool.arguments, ()),
        # Some clients drop the images of a result that has structured content.
        outputSchema=None if tool.images else _result(tool.result),
        annotations=annotations(tool),
    )


def type_name(kind: Type) -> str:
    match kind:
        case Boolean():
            return "boolean"
        case Number(whole):
            return "integer" if whole else "number"
        case String() | Enum():
            return "string"
        case Array():
            return "array"
        case Map() | Struct():
            return "object"
    return "any"


def describe(field: Field, owner: Struct) -> str:
    """The field's description, with the rules that the listing has no keyword for."""
    parts = [field.description]
    if field is owner.tag:
        signatures = [
            f"{case.value}({', '.join(case.required + [name + '?' for name in case.optional])})"
            for case in owner.cases
        ]
        parts.append(f"Fields: {' '.join(signatures)}.")
    kind = field.type
    if isinstance(kind, Number) and kind.minimum is not None and kind.maximum is not None:
        parts.append(f"{kind.minimum}..{kind.maximum}.")
    if field.default is not None and field.default is not False:
        shown = field.default if isinstance(kind, Enum) else json.dumps(field.default)
        parts.append(f"Default {shown}.")
    return " ".join(part for part in parts if part)


def _argument(kind: Type, enclosing: tuple[Struct, ...]) -> Schema:
    if isinstance(kind, Opaque):
        return dict(ANY_VALUE)
    schema: Schema = {"type": type_name(kind)}
    if isinstance(kind, Enum):
        schema["enum"] = kind.values
    elif isinstance(kind, Array):
        schema["items"] = _argument(kind.item, enclosing)
    elif isinstance(kind, Struct) and kind not in enclosing:
        schema |= _properties(kind, enclosing)
    return schema


def _properties(struct: Struct, enclosing: tuple[Struct, ...]) -> Schema:
    properties = {
        field.name: _argument(field.type, (*enclosing, struct))
        | present(description=describe(field, struct))
        for field in struct.fields
    }
    required = [field.name for field in struct.fields if field.required]
    return {"properties": properties} | present(required=required)


def _result(struct: Struct) -> Schema:
    """The top level alone: the listing is sent at every start, and no model reads this part."""
    properties: Schema = {}
    for field in struct.fields:
        schema = {"type": type_name(field.type)}
        if field.nullable:
            properties[field.name] = {"anyOf": [schema, {"type": "null"}]}
        elif isinstance(field.type, Opaque):
            kinds = [*_SCALARS, {"type": "array"}, {"type": "null"}]
            properties[field.name] = {"anyOf": kinds}
        else:
            properties[field.name] = schema
    required = [field.name for field in struct.fields if field.required]
    return present(type="object", properties=properties, required=required)
