"""Turns schemas into types, refusing every keyword that the generated C would not enforce."""

from dataclasses import replace

from . import names
from .model import (
    Array,
    Boolean,
    Case,
    Choice,
    Enum,
    Field,
    Map,
    NamedType,
    Number,
    Opaque,
    PathRule,
    String,
    Struct,
    Type,
)
from .source import Node

ANNOTATIONS = ("description", "default")
COMMON = (*ANNOTATIONS, "type", "title")
CHOICES = ("x-exactly-one", "x-at-most-one")
PATH_KINDS = ("project", "directory", "file", "folder", "output", "entry", "place", "destination")
# The decoder keeps sets of fields in 64-bit masks.
MOST_FIELDS = 64


class TypeReader:
    def __init__(self) -> None:
        self.types: list[NamedType] = []
        self._by_location: dict[tuple[str, str], NamedType] = {}
        self._names: set[str] = set()

    def struct(self, node: Node, name: str) -> Struct:
        result = self._type(node, name)
        if not isinstance(result, Struct):
            node.fail("expected an object with properties")
        return result

    def field(self, node: Node, name: str, owner: str, required: bool) -> Field:
        definition = node.referent() if "$ref" in node else node
        annotated = {**definition.expect(dict), **node.expect(dict)}
        result = Field(
            name=name,
            type=self._type(node, owner + names.pascal(name), may_be_null=True),
            required=required,
            nullable=isinstance(annotated.get("type"), list),
            description=annotated.get("description", ""),
            default=annotated.get("default"),
        )
        if "default" in annotated and (required or not _admits(result.type, result.default)):
            (node if "default" in node else definition)["default"].fail(
                "a default must be a valid scalar of an optional field"
            )
        held = result.type
        if isinstance(held, Struct) and held not in self.types and required and not result.nullable:
            node.fail("a type can contain itself only in an array, a map or an optional field")
        return result

    def _type(self, node: Node, name: str, may_be_null: bool = False) -> Type:
        if "$ref" in node:
            node.allow_only(("$ref", *ANNOTATIONS))
            definition = node.referent()
            defined_as = names.pascal(definition.pointer.rpartition("/")[2])
            return self._type(definition, defined_as, may_be_null)
        known = self._by_location.get((str(node.file), node.pointer))
        if isinstance(known, Struct) and known not in self.types:
            known.recursive = True
        if known is not None:
            return known
        if "x-opaque" in node:
            node.allow_only(("x-opaque", *ANNOTATIONS))
            return Opaque()

        name = node.optional("title", str) or name
        kind = _kind(node, may_be_null)
        if kind == "boolean":
            node.allow_only(COMMON)
            return Boolean()
        if kind in ("integer", "number"):
            node.allow_only((*COMMON, "minimum", "maximum"))
            return _number(node, whole=kind == "integer")
        if kind == "string" and "enum" not in node:
            return _string(node)
        if kind == "object" and "properties" in node:
            result: NamedType = self._struct(node, name)
        else:
            read = {"string": self._enum, "array": self._array, "object": self._map}[kind]
            result = read(node, name)
            self._register(node, result)
        self.types.append(result)
        return result

    def _register(self, node: Node, named: NamedType) -> None:
        if named.name in self._names:
            node.fail(f"another type is named {named.name}; give one a different title")
        self._names.add(named.name)
        self._by_location[str(node.file), node.pointer] = named

    def _enum(self, node: Node, name: str) -> NamedType:
        node.allow_only((*COMMON, "enum"))
        values = node.strings("enum")
        if not values or len({names.snake(value) for value in values}) != len(values):
            node["enum"].fail("expected distinct values")
        return Enum(name, values)

    def _array(self, node: Node, name: str) -> NamedType:
        node.allow_only((*COMMON, "items", "minItems", "maxItems", "uniqueItems"))
        item = self._type(node["items"], name + "Item")
        unique = node.optional("uniqueItems", bool) or False
        if unique and not isinstance(item, String | Enum):
            node["uniqueItems"].fail("only strings can be required to differ")
        counts = node.optional("minItems", int), node.optional("maxItems", int)
        return Array(name, item, *counts, unique)

    def _map(self, node: Node, name: str) -> NamedType:
        node.allow_only((*COMMON, "additionalProperties", "minProperties", "maxProperties"))
        item = self._type(node["additionalProperties"], name + "Value")
        counts = node.optional("minProperties", int), node.optional("maxProperties", int)
        return Map(name, item, *counts)

    def _struct(self, node: Node, name: str) -> Struct:
        own = ("properties", "required", "additionalProperties", "allOf", "x-tag", "x-cases")
        node.allow_only((*COMMON, *CHOICES, *own))
        if node.value.get("additionalProperties", False) is not False:
            node["additionalProperties"].fail("beside properties, only false is supported")
        struct = Struct(name, closed="additionalProperties" in node)
        self._register(node, struct)

        required = _field_names(node, "required", list(node["properties"].expect(dict)))
        for key, child in node.members("properties"):
            struct.fields.append(self.field(child, key, name, key in required))
        for reference in node.elements("allOf"):
            self._include(struct, reference)
        spellings = [names.snake(field.name) for field in struct.fields]
        if len(set(spellings)) != len(spellings) or len(spellings) > MOST_FIELDS:
            node["properties"].fail(f"expected at most {MOST_FIELDS} fields, all distinct")
        struct.choices = _choices(node, struct)
        if "x-tag" in node or "x-cases" in node:
            _read_union(node, struct)
        return struct

    def _include(self, struct: Struct, reference: Node) -> None:
        """allOf brings in a group of fields: flat in JSON, a member of the struct in C."""
        reference.allow_only(("$ref",))
        key = reference.referent().pointer.rpartition("/")[2]
        group = self.struct(reference, key)
        if group.closed or group.cases or group.choices or group not in self.types:
            reference.fail("allOf takes only plain, open groups of fields")
        struct.groups[key] = group
        struct.fields += [replace(f, within=(key, *f.within)) for f in group.fields]


def _kind(node: Node, may_be_null: bool) -> str:
    kind = node["type"].value
    if may_be_null and isinstance(kind, list) and len(kind) == 2 and kind[1] == "null":
        kind = kind[0]
    if kind not in ("boolean", "integer", "number", "string", "array", "object"):
        node["type"].fail('expected one type or, for a field, [type, "null"]')
    return str(kind)


def _number(node: Node, whole: bool) -> Number:
    for key in ("minimum", "maximum"):
        if key in node and type(node.value[key]) not in (int, int if whole else float):
            node[key].fail("expected a number of the field's type")
    return Number(whole, node.value.get("minimum"), node.value.get("maximum"))


def _string(node: Node) -> String:
    node.allow_only((*COMMON, "minLength", "maxLength", "pattern", "x-check", "x-path"))
    if ("pattern" in node) != ("x-check" in node):
        node.fail("pattern and x-check go together: C runs the named check, not the pattern")
    path = None
    if "x-path" in node:
        rule = node["x-path"]
        rule.allow_only(("kind", "extensions"))
        path = PathRule(rule.choice("kind", PATH_KINDS), rule.strings("extensions"))
    lengths = node.optional("minLength", int), node.optional("maxLength", int)
    return String(*lengths, node.optional("x-check", str), node.optional("pattern", str), path)


def _admits(kind: Type, value: object) -> bool:
    match kind:
        case Boolean():
            return isinstance(value, bool)
        case Number(whole, low, high) if isinstance(value, int | float):
            in_range = (low is None or value >= low) and (high is None or value <= high)
            return in_range and type(value) in (int, int if whole else float)
        case String():
            return isinstance(value, str)
        case Enum():
            return value in kind.values
    return False


def _field_names(node: Node, key: str, known: list[str]) -> list[str]:
    for element in node.elements(key):
        if element.value not in known:
            element.fail(f"there is no property '{element.value}'")
    return node.strings(key)


def _choices(node: Node, struct: Struct) -> list[Choice]:
    known = [field.name for field in struct.fields]
    return [
        Choice(_field_names(node, key, known), required=key == "x-exactly-one")
        for key in CHOICES
        if key in node
    ]


def _read_union(node: Node, struct: Struct) -> None:
    fields = {field.name: field for field in struct.fields}
    struct.tag = tag = fields[node.choice("x-tag", fields)]
    if not tag.required or not isinstance(tag.type, Enum):
        node["x-tag"].fail("the tag must be a required enum")
    if list(node["x-cases"].expect(dict)) != tag.type.values:
        node["x-cases"].fail("expected one case for each value of the tag, in order")
    for value, case in node.members("x-cases"):
        case.allow_only(("required", "optional", "properties", *CHOICES))
        narrowed = {}
        for key, limits in case.members("properties"):
            limits.allow_only(("minimum", "maximum"))
            wide = fields[key].type if key in fields else None
            if not isinstance(wide, Number):
                limits.fail("a case can narrow only a number of its union")
            narrowed[key] = _number(limits, wide.whole)
        required = _field_names(case, "required", list(fields))
        optional = _field_names(case, "optional", list(fields))
        struct.cases.append(Case(value, required, optional, narrowed, _choices(case, struct)))
