extends RefCounted
## Compiles and runs code as though it were a function of a node. A node can be given no new
## function, so its members are reached through a parameter. Line n of the code is line n + 1.

const Game = preload("game.gd")
const Loader = preload("../common/loader.gd")
const Nodes = preload("nodes.gd")
const Reply = preload("../common/reply.gd")
const Rewriter = preload("rewriter.gd")
const Text = preload("source_text.gd")

const _SELF: String = "__self"
## As in { name = 1 }.
const _BARE_KEY: String = r"[{,]\s*\w+\s*=(?!=)"
const _MOST_KEPT: int = 256

## These two are of the code that was last started.
var finished: bool = true
var value: Variant

var _game: Game
var _compiled: Dictionary = {}
var _running: RefCounted
var _words: RegEx = Text.in_code(
	r"%s(*SKIP)(*FAIL)|(?<path>%s)|(?<![\w.@])[A-Za-z_]\w*" % [_BARE_KEY, Text.NODE_PATH]
)
var _declared: RegEx = Text.in_code(r"\b(?:var|const|for)\s+(\w+)|\bfunc\s*\w*\(([^)]*)\)")
var _last_call: RegEx = RegEx.create_from_string(
	r"^(?![A-Z]\w*\.\w+\([^()]*\)$)(?<target>%s)\.(?<method>\w+)(?<args>(?&round))$" % Text.CHAIN
)


func _init(game: Game) -> void:
	_game = game


## Its reply holds the `value` of an expression.
func evaluate(expression: String, path: String) -> Dictionary:
	var node: Node = Nodes.find(_game, path)
	if node == null:
		return Nodes.missing(_game, path)
	var snippet: RefCounted = _compile(expression, node, true)
	var boxed: Variant = snippet.call("run", node) if snippet else null
	if boxed is Array:
		return Reply.ok({ "value": boxed[0] })
	var problem: String = "the expression '%s' failed" % expression.left(200)
	return Reply.quoting_engine(Reply.fail("SCRIPT_ERROR", problem, "mend it"))


## Takes an expression or a body, which may await. A failure, or nothing.
func start(code: String, path: String) -> Dictionary:
	var node: Node = Nodes.find(_game, path)
	if node == null:
		return Nodes.missing(_game, path)
	var snippet: RefCounted = _compile(code, node, false)
	if snippet == null:
		var problem: String = "the code does not compile"
		return Reply.quoting_engine(Reply.fail("SCRIPT_ERROR", problem, "mend it"))
	_await_result.call(snippet, node)
	return {}


func _await_result(snippet: RefCounted, node: Node) -> void:
	_running = snippet
	finished = false
	var result: Variant = await snippet.call("run", node)
	if _running == snippet:
		value = result
		finished = true


func _compile(code: String, node: Node, boxed: bool) -> RefCounted:
	var key: Array = [code, node.get_class(), node.get_script(), boxed]
	if not _compiled.has(key):
		var script: GDScript = Loader.quietly(_build.bind(code, node, boxed))
		if script == null:
			return null
		if _compiled.size() == _MOST_KEPT:
			_compiled.clear()
		_compiled[key] = script.new()
	return _compiled[key]


## After a reload, a node may have other members.
func forget() -> void:
	_compiled.clear()


func _build(code: String, node: Node, boxed: bool) -> GDScript:
	var script: GDScript = GDScript.new()
	script.take_over_path(_game.channel.folder.path_join("code"))
	var bound: String = _bind(code.replace("\r\n", "\n").dedent().strip_edges(false, true), node)
	var rewriter: Rewriter = _game.part(Rewriter)
	bound = rewriter.rewrite(bound)
	if not boxed and Text.reload_silently(script, _wrap(_returning(bound), node)) == OK:
		return script
	script.source_code = _wrap("return [%s\n]" % bound if boxed else bound, node)
	return script if script.reload(true) == OK else null


## Asking for the result of a method that has none is an error, unless it is called indirectly.
func _returning(expression: String) -> String:
	var found: RegExMatch = _last_call.search(expression)
	if found == null or found.get_string("method") == "new":
		return "return (%s\n)" % expression
	var parts: Array = ["target", "method", "args"].map(found.get_string)
	return 'return Callable.create(%s, "%s").call%s' % parts


static func _wrap(body: String, node: Node) -> String:
	var indent: String = " " if body.contains("\n ") else "\t"
	var script: Script = node.get_script()
	var is_file: bool = script is GDScript and not script.is_built_in()
	var is_typed: bool = is_file and script.can_instantiate()
	var lines: PackedStringArray = [
		"func run(%s: %s):" % [_SELF, "__Self" if is_typed else node.get_class()],
		indent + body.replace("\n", "\n" + indent),
		"const __Self = preload(%s)" % var_to_str(script.resource_path) if is_typed else "",
	]
	return "\n".join(lines) + "\n"


func _bind(code: String, node: Node) -> String:
	var locals: PackedStringArray = []
	for found: RegExMatch in _declared.search_all(code):
		locals.append(found.get_string(1))
		for parameter: String in found.get_string(2).split(","):
			locals.append(parameter.get_slice(":", 0).get_slice("=", 0).strip_edges())
	var bound: String = ""
	var copied: int = 0
	for found: RegExMatch in _words.search_all(code):
		var word: String = found.get_string()
		bound += code.substr(copied, found.get_start() - copied)
		copied = found.get_end()
		if found.get_string("path"):
			var path: String = word.trim_prefix("$").replace('"', "").replace("'", "")
			bound += "%s.get_node(%s)" % [_SELF, var_to_str(path)]
		else:
			bound += word if word in locals else _bind_word(word, node)
	return bound + code.substr(copied)


static func _bind_word(word: String, node: Node) -> String:
	if word == "self":
		return _SELF
	if ClassDB.class_has_integer_constant(node.get_class(), word):
		return "%s.%s" % [node.get_class(), word]
	var is_member: bool = word in node or node.has_method(word)
	return "%s.%s" % [_SELF, word] if is_member else word
