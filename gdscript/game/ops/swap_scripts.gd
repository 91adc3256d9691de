extends RefCounted
## Reloads scripts in place, so that their instances keep their state.

const Game = preload("../game.gd")
const Loader = preload("../../common/loader.gd")
const Reply = preload("../../common/reply.gd")
const Rewriter = preload("../rewriter.gd")
const Snippets = preload("../snippets.gd")
const State = preload("../state.gd")
const Text = preload("../source_text.gd")

const _ON_READY: String = r"@onready\s+var\s+%s\b[^=\n]*=[ \t]*(?<value>.+)"
## The engine turns these on only when a node becomes ready.
const _CALLBACKS: Dictionary = {
	"_process": "set_process",
	"_physics_process": "set_physics_process",
	"_input": "set_process_input",
	"_shortcut_input": "set_process_shortcut_input",
	"_unhandled_input": "set_process_unhandled_input",
	"_unhandled_key_input": "set_process_unhandled_key_input",
}


static func run(game: Game, args: Dictionary) -> Dictionary:
	var rewriter: Rewriter = game.part(Rewriter)
	var changed: Dictionary = {}
	for path: String in args.get("chosen", args["scripts"]):
		var script: GDScript = load(path) if ResourceLoader.has_cached(path) else null
		var source: String = FileAccess.get_file_as_string(path) if script else ""
		if script and script.source_code not in [source, rewriter.rewrite(source)]:
			changed[script] = source
	var members: Dictionary = {}
	for path: String in args["scripts"] if changed else []:
		if ResourceLoader.has_cached(path):
			members[load(path)] = _members_of(load(path))

	var reloaded: PackedStringArray = []
	var failed: PackedStringArray = []
	for script: GDScript in _bases_first(changed.keys()):
		if _swap(script, changed[script], rewriter):
			reloaded.append(script.resource_path)
		else:
			failed.append(script.resource_path)
	if reloaded:
		_refresh_heirs(members.keys(), reloaded)
		var snippets: Snippets = game.part(Snippets)
		snippets.forget()
		_bring_up_to_date(game, members)
		game.journal.flaws["scripts were reloaded during the session"] = true
		game.settle()
	return Reply.ok({ "reloaded": reloaded, "failed": failed })


static func _swap(script: GDScript, source: String, rewriter: Rewriter) -> bool:
	var former: String = script.source_code
	script.source_code = source
	var compiles: bool = script.reload(true) == OK
	var kept: String = rewriter.rewrite(source) if compiles else former
	if kept != source:
		Loader.quietly(Text.reload_silently.bind(script, kept))
	return compiles


## A script's members are numbered after those of its base.
static func _refresh_heirs(loaded: Array, reloaded: PackedStringArray) -> void:
	var was_reloaded: Callable = func(base: Script) -> bool: return base.resource_path in reloaded
	for script: GDScript in _bases_first(loaded):
		if _ancestors(script).any(was_reloaded):
			Loader.quietly(Text.reload_silently.bind(script, script.source_code))


static func _ancestors(script: Script) -> Array:
	var base: Script = script.get_base_script()
	return [base] + _ancestors(base) if base else []


static func _bases_first(scripts: Array) -> Array:
	scripts.sort_custom(
		func(a: Script, b: Script) -> bool: return _ancestors(a).size() < _ancestors(b).size()
	)
	return scripts


static func _members_of(script: Script) -> Array:
	var names: Array = []
	for info: Dictionary in script.get_script_property_list():
		if info["usage"] & PROPERTY_USAGE_SCRIPT_VARIABLE:
			names.append(info["name"])
	for info: Dictionary in script.get_script_method_list():
		if info["name"] in _CALLBACKS:
			names.append(info["name"])
	return names


## `former` has the members that each loaded script had.
static func _bring_up_to_date(game: Game, former: Dictionary) -> void:
	var added: Dictionary = {}
	for script: Script in former:
		for name: String in _members_of(script):
			if name not in former[script]:
				added[script] = added.get(script, []) + [name]
	for object: Object in State.new(game).objects if added else []:
		if added.has(object.get_script()):
			_start_members(game, object, added[object.get_script()])


## The engine leaves new variables null, so they take their values from a new instance.
static func _start_members(game: Game, object: Object, names: Array) -> void:
	var script: GDScript = object.get_script()
	var fresh: Object = null
	for name: String in names:
		if name in _CALLBACKS and object is Node:
			object.call(_CALLBACKS[name], true)
		elif object.get_method_argument_count("_init") == 0:
			fresh = fresh if fresh else script.new()
			object.set(name, fresh.get(name))
	if fresh != null and fresh is not RefCounted:
		fresh.free()
	var node: Node = object as Node
	for name: String in names if node and node.is_inside_tree() else []:
		var found: RegExMatch = Text.in_code(_ON_READY % name).search(script.source_code)
		if found != null:
			var snippets: Snippets = game.part(Snippets)
			var reply: Dictionary = snippets.evaluate(found.get_string("value"), node.get_path())
			node.set(name, reply["ok"]["value"] if reply.has("ok") else null)
