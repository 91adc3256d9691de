extends RefCounted
## The names of keys.

const Reply = preload("reply.gd")


## The failure for a name that is no key's.
static func unknown(name: String, remedy: String) -> Dictionary:
	return Reply.unknown("INVALID_VALUE", "there is no key '%s'" % name, remedy, name, _names())


static func _names() -> PackedStringArray:
	var names: PackedStringArray = []
	for code: int in range(KEY_SPACE, KEY_ASCIITILDE + 1) + range(KEY_ESCAPE, KEY_KP_9 + 1):
		var name: String = OS.get_keycode_string(code as Key)
		if name and OS.find_keycode_from_string(name) == code:
			names.append(name)
	return names
