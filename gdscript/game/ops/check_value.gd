extends RefCounted
## Judges an assert step.

const Coercion = preload("../../common/coercion.gd")
const Enums = preload("../../common/enums.gd")
const Game = preload("../game.gd")
const Nodes = preload("../nodes.gd")
const Numbers = preload("../../common/numbers.gd")
const Reply = preload("../../common/reply.gd")


static func run(game: Game, args: Dictionary) -> Dictionary:
	var step: Dictionary = args["step"]
	var reading: Dictionary = _read(game, step)
	if not reading.has("ok"):
		return reading
	var actual: Variant = reading["ok"]["value"]
	var holds: bool = true if actual else false
	var verdict: Variant = _compare(actual, step) if step.has("expected") else holds
	if verdict == null:
		var problem: String = "%s orders numbers, and the value is a %s"
		problem = problem % [step["comparison"], type_string(typeof(actual))]
		return Reply.fail("INVALID_VALUE", problem, 'name a part of it, as in "position:x"')
	return Reply.ok({ "passed": verdict, "actual": game.literal(actual) })


static func _read(game: Game, step: Dictionary) -> Dictionary:
	var path: String = step.get("nodePath", ".")
	if step.has("expression"):
		var snippets: Object = game.part(game.script("snippets.gd"))
		return snippets.call("evaluate", step["expression"], path)
	var node: Node = Nodes.find(game, path)
	if node == null:
		return Nodes.missing(game, path)
	var failure: Dictionary = Nodes.check_property(node, step["property"])
	if failure:
		return failure
	var value: Variant = Nodes.read(node, step["property"])
	if value is int and step["expected"] is String:
		step["expected"] = _number_named(step["expected"], node, step["property"])
	return Reply.ok({ "value": value })


## An enum's value by its name, or else the name.
static func _number_named(name: String, node: Node, property: String) -> Variant:
	for info: Dictionary in node.get_property_list():
		var number: Variant = null
		if info["name"] == property:
			number = Enums.find(name, info, node.get_class())
		if number != null:
			return number
	return name


## Null for an order that the value has not.
static func _compare(actual: Variant, step: Dictionary) -> Variant:
	var expected: Variant = step["expected"]
	match step["comparison"]:
		"eq":
			return _matches(actual, expected, 0.0)
		"ne":
			return not _matches(actual, expected, 0.0)
		"approx":
			return _matches(actual, expected, step["tolerance"])
	if actual is not int and actual is not float:
		return null
	if _matches(actual, expected, 0.0):
		expected = actual
	var orders: Dictionary = {
		"lt": actual < expected, "lte": actual <= expected,
		"gt": actual > expected, "gte": actual >= expected,
	}
	return orders[step["comparison"]]


## The actual value's type decides how the JSON is read, element by element.
static func _matches(actual: Variant, json: Variant, tolerance: float) -> bool:
	var type: int = typeof(actual)
	var described: Dictionary = json if json is Dictionary else {}
	if type == TYPE_NIL or (type == TYPE_OBJECT and not is_instance_valid(actual)):
		return json == null
	if type == TYPE_OBJECT:
		return _is_at(actual, str(described.get("path", json)))
	if type == TYPE_DICTIONARY:
		return json is Dictionary and _matches_entries(actual, described, tolerance)
	if type >= TYPE_ARRAY:
		var items: Array = type_convert(actual, TYPE_ARRAY)
		return _matches_items(items, described.get("value", json), tolerance)
	var coercion: Coercion = Coercion.new()
	var is_fraction: bool = type == TYPE_INT and json is float
	var expected: Variant = json if is_fraction else coercion.read(json, { "type": type })
	if coercion.failure:
		return false
	if type in Numbers.SHAPES:
		return _matches_items(Numbers.flatten(actual), Array(Numbers.flatten(expected)), tolerance)
	if type == TYPE_FLOAT and is_nan(actual):
		return is_nan(expected)
	# The engine keeps most numbers in 32 bits, where 0.1 is not quite 0.1.
	if type == TYPE_FLOAT and actual == PackedFloat32Array([expected])[0]:
		return true
	var is_number: bool = type == TYPE_INT or type == TYPE_FLOAT
	return actual == expected or (is_number and abs(actual - expected) <= tolerance)


static func _is_at(object: Object, path: String) -> bool:
	var node: Node = object as Node
	if node != null:
		return path == str(node.get_path()) if node.is_inside_tree() else path == node.name
	return object is Resource and path == (object as Resource).resource_path


static func _matches_items(items: Array, json: Variant, tolerance: float) -> bool:
	if json is not Array or len(json) != items.size():
		return false
	for i: int in items.size():
		if not _matches(items[i], json[i], tolerance):
			return false
	return true


static func _matches_entries(actual: Dictionary, json: Dictionary, tolerance: float) -> bool:
	var pairs: Array = []
	if Coercion.new().tag_of(json) == TYPE_DICTIONARY and json.get("entries") is Array:
		for entry: Dictionary in json["entries"]:
			pairs.append([entry.get("key"), entry.get("value")])
	else:
		for key: String in json:
			pairs.append([key, json[key]])
	if pairs.size() != actual.size():
		return false
	for pair: Array in pairs:
		var keys: Array = [pair[0]]
		if not actual.has(pair[0]):
			keys = actual.keys().filter(_matches.bind(pair[0], 0.0))
		if keys.is_empty() or not _matches(actual[keys[0]], pair[1], tolerance):
			return false
	return true
