extends RefCounted
## What the worker keeps between requests.

const Channel = preload("../common/channel.gd")

var channel: Channel = Channel.new()
## By path. Holding a file's resource keeps it in the engine's cache for the next request.
var held: Dictionary = {}
## What one request leaves for the next, such as the values that a reload must show.
var carried: Variant

var _scripts: Dictionary = {}
var _load_script: Callable


func _init(load_script: Callable) -> void:
	_load_script = load_script
	# As in the editor, a scene loads without the files that it has lost.
	ResourceLoader.set_abort_on_missing_resources(false)


## False once the server has gone.
func serve() -> bool:
	var request: Dictionary = channel.receive()
	if request.is_empty():
		return false
	var args: Dictionary = request["args"]
	channel.send(_run(script("ops/%s.gd" % request["op"]), args))
	return true


## One of our scripts, by its path from this folder.
func script(path: String) -> GDScript:
	if not _scripts.has(path):
		_scripts[path] = _load_script.call(path)
	return _scripts[path]


## Null if the file does not load.
func hold(path: String) -> Resource:
	if not held.has(path) and ResourceLoader.exists(path):
		var resource: Resource = load(path)
		if resource != null:
			held[path] = resource
	return held.get(path)


## A script error ends only the function that it is in, so this one stands between it and the reply.
func _run(operation: GDScript, args: Dictionary) -> Dictionary:
	return operation.call("run", self, args)
