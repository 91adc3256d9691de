extends SceneTree
## The warm worker. It answers one request a frame, so that deferred calls run in between.
## A request named x is served by `static func run(worker, args)` in ops/x.gd.

const Loader: GDScript = preload("../common/loader.gd")

var _folder: String
var _worker: RefCounted
var _autoloads: Array[Node] = []


func _initialize() -> void:
	Engine.print_error_messages = true
	# Out of the tree they never run, but scripts that name them still compile.
	for autoload: Node in root.get_children():
		root.remove_child(autoload)
		_autoloads.append(autoload)
	var own_script: Script = get_script()
	_folder = own_script.resource_path.get_base_dir()
	_worker = _load("worker.gd").new(_load)


func _process(_delta: float) -> bool:
	return not (_worker and _worker.call("serve"))


func _load(path: String) -> GDScript:
	return Loader.call("load_quietly", _folder.path_join(path))
