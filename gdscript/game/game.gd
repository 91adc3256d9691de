extends RefCounted
## Holds the game still between two frames while it serves requests, and lets frames pass on demand.
## A request named x is served by `static func run(game, args)` in ops/x.gd.

## The game is about to go on. Input that is parsed now arrives with the coming frame.
signal resuming
## A frame is over and drawn.
signal frame_ended

const Channel = preload("../common/channel.gd")
const Loader = preload("../common/loader.gd")
const Reply = preload("../common/reply.gd")
const Journal = preload("journal.gd")
const StandIns = preload("stand_ins.gd")
const Timing = preload("timing.gd")
const View = preload("view.gd")

## Deferred calls make further ones, as when containers sort their children.
const _DEFERRED_ROUNDS: int = 4

var tree: SceneTree
var channel: Channel = Channel.new()
## The request of begin_game.
var options: Dictionary
## How many frames have ended.
var frame: int = 0
var view: View
## A painter.gd, or null when headless.
var painter: RefCounted
var journal: Journal
var stand_ins: StandIns
var timing: Timing = Timing.new()
## Asked at the end of each frame while frames pass. It gives the reply once they are to stop.
var conductor: Callable = func() -> Dictionary: return _end_first_frame()

var _scripts: Dictionary = {}
var _parts: Dictionary = {}
var _frame_ender: Callable = _after_deferred(_end_frame)
var _must_settle: bool = false
var _quitting: bool = false


func _init(main_loop: MainLoop) -> void:
	Engine.print_error_messages = true
	Engine.print_to_stdout = true
	var request: Dictionary = channel.receive()
	tree = main_loop as SceneTree
	if tree == null or request.is_empty():
		var problem: String = "the project's main loop is no SceneTree, so it has no frames to hold"
		channel.send(Reply.fail("UNSUPPORTED", problem, "use run_project"))
		return
	options = request["args"]
	stand_ins = StandIns.new(options["seed"])
	view = View.new(tree.root)
	journal = Journal.new(tree.root, View.configured_size())
	if options["scripts"]:
		part(script("rewriter.gd"))
	tree.node_added.connect(_on_node_added)
	tree.process_frame.connect(_on_process_frame)
	tree.root.tree_entered.connect(_on_root_entered)
	tree.root.tree_exited.connect(_on_root_exited)
	tree.root.close_requested.connect(_on_close_requested)


## One of our scripts, by its path from this folder. Each is compiled on first need.
func script(path: String) -> GDScript:
	if not _scripts.has(path):
		var own: Script = get_script()
		var file: String = own.resource_path.get_base_dir().path_join(path).simplify_path()
		_scripts[path] = Loader.load_quietly(file)
	return _scripts[path]


## The one instance of a script whose _init takes the game. Its close() is called at the end.
func part(kind: GDScript) -> Variant:
	if not _parts.has(kind):
		_parts[kind] = kind.new(self)
	return _parts[kind]


## After a request that may have changed the game: its deferred calls run before the next request.
func settle() -> void:
	_must_settle = true
	if painter != null:
		painter.call("note_change")


## For a reply. Most values do without the writer, which takes a while to compile.
func literal(value: Variant) -> String:
	if typeof(value) < TYPE_OBJECT and typeof(value) != TYPE_STRING:
		return var_to_str(value)
	var writer: Object = script("glimpse.gd").new()
	return writer.call("write", value)


## The current scene, or the root while there is none.
func scene() -> Node:
	return tree.current_scene if is_instance_valid(tree.current_scene) else tree.root


func _on_root_entered() -> void:
	if view.headless:
		tree.root.size = View.configured_size()
	else:
		painter = script("painter.gd").new(view, tree.root, options)
	if options["signals"]:
		part(script("signals.gd"))
	for extension: String in options["extensions"]:
		part(script("../" + extension))
	stand_ins.restart()


func _on_root_exited() -> void:
	for closing: Object in _parts.values():
		if closing.has_method("close"):
			closing.call("close")
	_parts.clear()
	conductor = Callable()
	stand_ins.close()


func _on_close_requested() -> void:
	_quitting = _quitting or tree.auto_accept_quit


func _on_node_added(node: Node) -> void:
	if node is VisibleOnScreenNotifier2D or node is VisibleOnScreenNotifier3D:
		view.has_notifiers = true
		if view.headless:
			var notifiers: Object = part(script("notifiers.gd"))
			notifiers.call("add", node)


## Timers run last in a frame, whatever its pause state and time scale, and deferred calls follow.
func _on_process_frame() -> void:
	timing.process_began = Time.get_ticks_usec()
	tree.create_timer(0, true, false, true).timeout.connect(_frame_ender)


## Each deferral is the engine's own call, which costs a frame less than a function of ours.
static func _after_deferred(work: Callable) -> Callable:
	for i: int in _DEFERRED_ROUNDS:
		work = Callable.create(work, &"call_deferred")
	return work


func _end_frame() -> void:
	if _quitting:
		return
	frame += 1
	journal.end_frame()
	timing.logic_ended = Time.get_ticks_usec()
	var reply: Dictionary = conductor.call()
	if reply.is_empty():
		_resume()
		return
	conductor = Callable()
	channel.send(reply)
	_serve()


## Every conductor calls this once a frame.
func finish_frame(drawing: View.Drawing) -> void:
	if painter != null:
		painter.call("draw", drawing, tree.root.get_process_delta_time())
	else:
		RenderingServer.frame_pre_draw.emit()
		RenderingServer.frame_post_draw.emit()
	frame_ended.emit()
	timing.end_frame()


func _end_first_frame() -> Dictionary:
	finish_frame(View.Drawing.UNSEEN)
	return Reply.ok({})


func _resume() -> void:
	resuming.emit()
	timing.began = Time.get_ticks_usec()


func _serve() -> void:
	while not _quitting:
		var request: Dictionary = channel.receive()
		if request.is_empty():
			_quitting = true
			tree.quit()
			return
		var reply: Dictionary = _run(request["op"], request["args"])
		if conductor.is_valid():
			_resume()
			return
		if _must_settle:
			_must_settle = false
			_after_deferred(_answer.bind(reply)).call()
			return
		channel.send(reply)


func _answer(reply: Dictionary) -> void:
	channel.send(reply)
	_serve()


## A script error ends only the function that it is in, so this one stands between it and the reply.
func _run(operation: String, args: Dictionary) -> Dictionary:
	return script("ops/%s.gd" % operation).call("run", self, args)
