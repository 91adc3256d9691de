extends RefCounted
## Reloads scripts in place, so that their instances keep their state.

const Game = preload("../game.gd")
const Loader = preload("../../common/loader.gd")
const Nodes = preload("../nodes.gd")
const Reply = preload("../../common/reply.gd")
const Rewriter = preload("../rewriter.gd")
const Snippets = preload("../snippets.gd")
const Text = preload("../source_text.gd")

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
	var members: Dictionary = {}
	for node: Node in game.tree.root.find_children("*", "", true, false):
		if node.get_script() is GDScript:
			members[node] = _members_of(node)

	var changed: Dictionary = {}
	for path: String in args.get("chosen", args["scripts"]):
		var script: GDScript = load(path) if ResourceLoader.has_cached(path) else null
		var source: String = FileAccess.get_file_as_string(path) if script else ""
		if script and script.source_code not in [source, rewriter.rewrite(source)]:
			changed[script] = source
	var reloaded: PackedStringArray = []
	var failed: PackedStringArray = []
	for script: GDScript in _bases_first(changed.keys()):
		if _swap(script, changed[script], rewriter):
			reloaded.append(script.resource_path)
		else:
			failed.append(script.resource_path)
	if reloaded:
		_refresh_heirs(args["scripts"], reloaded)
		for node: Node in members:
			_bring_up_to_date(node, members[node])
		var snippets: Snippets = game.part(Snippets)
		snippets.forget()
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
static func _refresh_heirs(paths: Array, reloaded: PackedStringArray) -> void:
	var was_reloaded: Callable = func(base: Script) -> bool: return base.resource_path in reloaded
	var loaded: Array = paths.filter(ResourceLoader.has_cached).map(ResourceLoader.load)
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


static func _members_of(node: Node) -> Array:
	var names: Array = _CALLBACKS.keys().filter(node.has_method)
	for info: Dictionary in Nodes.script_variables(node):
		names.append(info["name"])
	return names


## The engine leaves new variables null, so they take their values from a new instance.
static func _bring_up_to_date(node: Node, former: Array) -> void:
	var script: GDScript = node.get_script()
	var fresh: Node = null
	for name: String in _members_of(node):
		if name in former:
			continue
		if name in _CALLBACKS:
			node.call(_CALLBACKS[name], true)
		elif node.get_method_argument_count("_init") == 0:
			fresh = fresh if fresh else script.new()
			node.set(name, fresh.get(name))
	if fresh != null:
		fresh.free()
