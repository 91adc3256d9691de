extends ResourceFormatLoader
## Turns what the game's scripts ask of the clock, the renderer and the pointer into
## calls to stand_ins.gd, in memory, as each script is loaded. Lines keep their numbers.
## src/live/survey.c picks the files by the same words.

const Game = preload("game.gd")
const Loader = preload("../common/loader.gd")
const Text = preload("source_text.gd")

const _STAND_INS: String = 'Engine.get_meta(&"%s")' % Game.StandIns.KEY
const _BARE: String = r"(?<![\w.])(?<!func )"

## Each has a word that the script must have, whether a function of that name overrides it, a
## pattern, and what replaces that.
var _rules: Array[Array] = []
## The scripts, and the scenes with scripts inside, that may need it and are not loaded.
var _waiting: Array
## Keeps the rewritten ones loaded.
var _adopted: Array[Resource] = []
var _loading: bool = false
var _stand_ins: Game.StandIns


func _init(game: Game) -> void:
	_stand_ins = game.stand_ins
	_waiting = game.options["scripts"]
	_add_rule("RandomNumberGenerator", r"%s\s*\.\s*new\s*\(\s*\)", "(%s.generator() as $0)")
	_add_method("randomize", "%s.reseed()", "%s.scramble(${target})")
	_add_rule("Engine.get_frames_drawn", "%s", "Engine.get_process_frames")
	_add_rule("OS.get_cmdline_args", "%s", "PackedStringArray")
	_add_loader_call("load_threaded_get", "Resource")
	_stand_ins.loaded.connect(_adopt_loaded)
	if game.options["unattended"]:
		_add_loader_call("load_threaded_get_status", "ResourceLoader.ThreadLoadStatus")
		var rate: String = "float(Engine.physics_ticks_per_second)"
		_add_rule("Engine.get_frames_per_second", r"%s\s*\(\s*\)", rate)
	if game.view.headless:
		var asked: String = "bool(%s.is_on_screen(${target}))"
		_add_method("is_on_screen", asked.replace("${target}", "self"), asked)
	if game.view.headless or game.options["unattended"]:
		var mode: String = "(%s.mouse_mode as Input.MouseMode)"
		_add_rule("Input.mouse_mode", r"%s(?=\s*=[^=])", "%s.mouse_mode")
		_add_rule("Input.mouse_mode", r"%s\b", mode)
		_add_rule("Input.get_mouse_mode", r"%s\s*\(\s*\)", mode)
		_add_rule("Input.set_mouse_mode", "%s", "%s.set_mouse_mode")
	ResourceLoader.add_resource_format_loader(self, true)


func close() -> void:
	ResourceLoader.remove_resource_format_loader(self)


func rewrite(source: String) -> String:
	for rule: Array in _rules:
		if source.contains(rule[0]) and not (rule[1] and source.contains("func %s(" % rule[0])):
			source = Text.in_code(rule[2]).sub(source, rule[3], true)
	return source


## In the pattern, %s is the word. In the replacement, it is the stand-ins, and $0 the word.
func _add_rule(word: String, pattern: String, replacement: String) -> void:
	replacement = replacement.replace("%s", _STAND_INS).replace("$0", word)
	_rules.append([word, true, _BARE + pattern % word.replace(".", r"\."), replacement])


func _add_loader_call(name: String, type: String) -> void:
	var pattern: String = r"%s(?<round>\((?:[^()]|(?&round))*+\))"
	_add_rule("ResourceLoader." + name, pattern, "(%%s.%s${round} as %s)" % [name, type])


func _add_method(name: String, bare: String, member: String) -> void:
	_add_rule(name, r"%s\s*\(\s*\)", bare)
	var called: String = r"(?!super\.|Engine\.)(?<target>%s)\.%s\s*\(\s*\)" % [Text.CHAIN, name]
	_rules.append([name, false, called, member % _STAND_INS])


## Any script may bring in one that is waiting, and those pass no loader. On another thread, the
## engine would not wait for a load within a load of the same file.
func _recognize_path(path: String, _type: StringName) -> bool:
	if OS.get_thread_caller_id() != OS.get_main_thread_id() or _loading or _waiting.is_empty():
		return false
	return path.begins_with("res://") and (path.ends_with(".gd") or path in _waiting)


## The engine's own loader does the work.
func _load(path: String, _original: String, _sub_threads: bool, _cache_mode: int) -> Variant:
	_loading = true
	var resource: Resource = ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE)
	_adopt_loaded({ path: resource })
	if resource == null:
		return ERR_CANT_OPEN
	return resource


func _adopt_loaded(uncached: Dictionary = {}) -> void:
	_loading = true
	for path: String in _waiting.duplicate():
		var loaded: Resource = uncached.get(path, ResourceLoader.get_cached_ref(path))
		var script: GDScript = loaded as GDScript
		# A script that cannot be instantiated is broken, or another thread is compiling it.
		if loaded == null or (script != null and not script.can_instantiate()):
			continue
		_waiting.erase(path)
		_adopted.append(loaded)
		# A scene keeps the scripts inside it among the values of its nodes' properties.
		for part: Variant in [script] if script else loaded.get("_bundled")["variants"]:
			var held: GDScript = part if part is GDScript else null
			if held != null and (held == script or held.is_built_in()):
				_apply(held)
	_loading = false


func _apply(script: GDScript) -> void:
	var original: String = script.source_code
	var rewritten: String = rewrite(original)
	if rewritten == original:
		return
	if Loader.quietly(Text.reload_silently.bind(script, rewritten)) != OK:
		Text.reload_silently(script, original)
	# Static variables keep their values over a reload.
	for found: RegExMatch in Text.in_code(r"\bstatic\s+var\s+(\w+)").search_all(original):
		var value: Variant = script.get(found.get_string(1))
		if value is RandomNumberGenerator:
			_stand_ins.scramble(value)
