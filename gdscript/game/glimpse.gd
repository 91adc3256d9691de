extends "../common/literal.gd"
## Writes no more of a value than a result can show, for it may be huge or hold itself.

## Each is just past the limit at which src/format/value.h marks a value as truncated.
const _MOST_ITEMS: int = 101
const _MOST_CHARACTERS: int = 4097
const _MOST_LEVELS: int = 16

var _room: int = 5000


func _write(value: Variant) -> String:
	_room -= 1
	var type: int = typeof(value)
	if type == TYPE_STRING:
		return var_to_str(str(value).left(_MOST_CHARACTERS))
	if type < TYPE_DICTIONARY and (type != TYPE_OBJECT or not _holds_values(value)):
		return super(value)
	if _room < 0 or _depth > _MOST_LEVELS:
		return 'Truncated("%s")' % ("Resource" if type == TYPE_OBJECT else type_string(type))
	return super(value if type == TYPE_OBJECT or len(value) <= _MOST_ITEMS else _head(value))


static func _holds_values(object: Variant) -> bool:
	return is_instance_valid(object) and object is Resource and not Stored.is_file(object)


static func _head(collection: Variant) -> Variant:
	if collection is not Dictionary:
		return Callable.create(collection, "slice").call(0, _MOST_ITEMS)
	var head: Dictionary = {}
	for key: Variant in collection:
		head[key] = collection[key]
		if head.size() == _MOST_ITEMS:
			break
	return head
