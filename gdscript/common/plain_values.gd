extends RefCounted
## Reads JSON as a Variant type that holds no other values. Each function gives null for a misfit.
## Text is only ever matched as data: str_to_var would build objects and load scripts.

const Numbers = preload("numbers.gd")

const _NON_FINITE: Dictionary = { "inf": INF, "-inf": -INF, "inf_neg": -INF, "nan": NAN }
const _FLAT_KEYS: Dictionary = {
	TYPE_RECT2: ["x", "y", "width", "height"],
	TYPE_RECT2I: ["x", "y", "width", "height"],
	TYPE_PLANE: ["x", "y", "z", "d"],
}
const _LOWEST_32: float = -2147483648.0
const _LARGEST_FLOAT_32: float = 3.4028235e38
## A double from this one up may be a neighbouring integer that JSON has rounded.
const _INEXACT_FROM: float = 9007199254740992.0


## The value that the text spells in JSON, or else the text.
static func unquote(text: String) -> Variant:
	var trimmed: String = text.strip_edges()
	if trimmed.is_empty() or JSON.new().parse(trimmed) != OK:
		return text
	# Now known to be plain data. This parser keeps integers exact, and the JSON one does not.
	var value: Variant = str_to_var(trimmed)
	return text if value == null and trimmed != "null" else value


static func to_float(json: Variant) -> Variant:
	if json is Dictionary:
		var tagged: Dictionary = json
		return to_float(tagged.get("value")) if tagged.get("type") == "float" else null
	if json is String:
		var text: String = json
		text = text.strip_edges()
		return text.to_float() if text.is_valid_float() else _NON_FINITE.get(text.to_lower())
	return type_convert(json, TYPE_FLOAT) if json is int or json is float else null


static func to_int(json: Variant) -> Variant:
	if json is float:
		var number: float = json
		if number == floorf(number) and absf(number) < _INEXACT_FROM:
			return int(number)
	return json if json is int else null


static func to_color(json: Variant) -> Variant:
	if json is String:
		var text: String = json
		# Two fallbacks tell an unknown name from a colour that equals one of them.
		var color: Color = Color.from_string(text, Color.BLACK)
		if color == Color.from_string(text, Color.WHITE):
			return color
	return to_numbers(json, TYPE_COLOR)


static func to_numbers(json: Variant, type: int) -> Variant:
	var parts: Variant = _ordered_parts(json, type)
	var numbers: Array = []
	if not _gather(parts, numbers):
		return null
	if type == TYPE_COLOR and numbers.size() == 3:
		numbers.append(1.0)
	if numbers.size() != Numbers.SHAPES[type][1]:
		return null
	for number: float in numbers:
		if type in Numbers.WHOLE and number != clampf(floorf(number), _LOWEST_32, -_LOWEST_32 - 1):
			return null
		if is_finite(number) and absf(number) > _LARGEST_FLOAT_32:
			return null
	var value: Variant = Numbers.build(type, PackedFloat64Array(numbers))
	if type == TYPE_BASIS and json is Dictionary:
		var by_columns: Basis = value
		return by_columns.transposed()
	return value


## The arguments of a literal such as "Vector2(1, 2)" as strings, or null.
static func literal_arguments(text: String, type: int) -> Variant:
	var literal: String = text.strip_edges().trim_prefix(type_string(type))
	if literal.begins_with("(") and literal.ends_with(")"):
		return Array(literal.substr(1, literal.length() - 2).split(",", false))
	return null


static func _ordered_parts(json: Variant, type: int) -> Variant:
	if json is String:
		var text: String = json
		return literal_arguments(text, type)
	if json is not Dictionary:
		return json if json is Array else null
	var named: Dictionary = json
	var keys: Array = Numbers.SHAPES[type][0]
	if not named.has_all(keys):
		keys = ["r", "g", "b"] if type == TYPE_COLOR else _FLAT_KEYS.get(type, keys)
	if not named.has_all(keys) or named.size() != keys.size():
		return null
	var parts: Array = []
	for key: String in keys:
		var part: Variant = named[key]
		var basis: Variant = to_numbers(part, TYPE_BASIS) if key == "basis" else null
		if basis != null:
			part = Array(Numbers.flatten(basis))
		parts.append(part)
	return parts


## Appends the numbers in nested lists and {x, y, z} objects.
static func _gather(json: Variant, numbers: Array) -> bool:
	var number: Variant = to_float(json)
	if number != null:
		numbers.append(number)
		return true
	if json is Dictionary:
		var named: Dictionary = json
		var axes: Array = ["x", "y", "z", "w"].slice(0, named.size())
		json = named.get("value")
		if named.has_all(axes):
			json = axes.map(func(axis: String) -> Variant: return named[axis])
	if json is not Array:
		return false
	for part: Variant in json:
		if not _gather(part, numbers):
			return false
	return true
