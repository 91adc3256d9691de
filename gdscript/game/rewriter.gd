extends ResourceFormatLoader
## Turns randomize(), RandomNumberGenerator.new() and is_on_screen() in the game's scripts into
## calls to stand_ins.gd, in memory, as each script is loaded. Lines keep their numbers.

const Game = preload("game.gd")
const Loader = preload("../common/loader.gd")
const Text = preload("source_text.gd")

const _STAND_INS: String = 'Engine.get_meta(&"%s")' % Game.StandIns.KEY
const _BARE: String = r"(?<![\w.])(?<!func )"

var _game: Game
## The scripts that may need it and are not loaded yet.
var _waiting: Array
var _adopted: Dictionary = {}
var _loading: Dictionary = {}
var _mutex: Mutex = Mutex.new()


func _init(game: Game) -> void:
	_game = game
	_waiting = game.options["scripts"]
	ResourceLoader.add_resource_format_loader(self, true)


func close() -> void:
	ResourceLoader.remove_resource_format_loader(self)


func rewrite(source: String) -> String:
	var made: String = "(%s.generator() as RandomNumberGenerator)" % _STAND_INS
	source = Text.in_code(_BARE + r"RandomNumberGenerator\.new\(\)").sub(source, made, true)
	source = _redirect(source, "randomize", "%s.reseed()", "%s.scramble(${target})")
	if _game.view.headless:
		var asked: String = "bool(%s.is_on_screen(${target}))"
		source = _redirect(source, "is_on_screen", asked.replace("${target}", "self"), asked)
	return source


## A script inside a scene passes no loader, and its members have their values by now.
func adopt_built_in(node: Node) -> void:
	var script: GDScript = node.get_script()
	if not _adopted.has(script):
		_adopted[script] = true
		_apply(script)
	for info: Dictionary in script.get_script_property_list():
		var value: Variant = node.get(info["name"])
		var generator: Object = value if value is RandomNumberGenerator else null
		if generator != null and not generator.has_meta(&"godot_mcp"):
			_game.stand_ins.scramble(generator)
			generator.set_meta(&"godot_mcp", true)


func _recognize_path(path: String, _type: StringName) -> bool:
	return (
		not _waiting.is_empty()
		and path.begins_with("res://")
		and path.ends_with(".gd")
		and not _loading.has(OS.get_thread_caller_id())
	)


## The engine's own loader does the work, and may bring in other scripts on the way.
func _load(path: String, _original: String, _sub_threads: bool, _cache_mode: int) -> Variant:
	_mutex.lock()
	_loading[OS.get_thread_caller_id()] = true
	_mutex.unlock()
	var script: Resource = ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE)
	_mutex.lock()
	var loaded: Array = _waiting.filter(ResourceLoader.has_cached)
	_waiting = _waiting.filter(func(other: String) -> bool: return other not in loaded)
	_mutex.unlock()
	for other: String in loaded:
		_adopted[other] = load(other)
		_apply(_adopted[other])
	_mutex.lock()
	_loading.erase(OS.get_thread_caller_id())
	_mutex.unlock()
	if script == null:
		return ERR_CANT_OPEN
	return script


func _apply(script: GDScript) -> void:
	var original: String = script.source_code
	var rewritten: String = rewrite(original)
	if rewritten == original:
		return
	# Static variables keep their values over a reload, unless the script was broken before it.
	if original.contains("static var") and not script.is_built_in():
		Text.reload_silently(script, ")")
		_game.stand_ins.reseed()
	if Loader.quietly(Text.reload_silently.bind(script, rewritten)) != OK:
		Text.reload_silently(script, original)


static func _redirect(source: String, method: String, bare: String, member: String) -> String:
	if not source.contains(method):
		return source
	if not source.contains("func %s(" % method):
		source = Text.in_code(_BARE + method + r"\(\)").sub(source, bare % _STAND_INS, true)
	var called: String = r"(?!super\.|Engine\.)(?<target>%s)\.%s\(\)" % [Text.CHAIN, method]
	return Text.in_code(called).sub(source, member % _STAND_INS, true)
