extends RefCounted
## Tells whether the engine or GDScript already gives a name a meaning.

const Reply = preload("../../common/reply.gd")

const _RESERVED: String = (
	"and as assert await break breakpoint class class_name const continue elif else enum extends "
	+ "false for func if in is match namespace not null or pass preload return self signal static "
	+ "super trait true var void when while yield INF NAN PI TAU Variant"
)


static func run(_worker: RefCounted, args: Dictionary) -> Dictionary:
	var name: String = args["name"]
	var taken: bool = ClassDB.class_exists(name) or Engine.has_singleton(name)
	taken = taken or name in _RESERVED.split(" ") or name in range(TYPE_MAX).map(type_string)
	return Reply.ok({ "taken": taken })
