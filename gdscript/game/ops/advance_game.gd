extends RefCounted
## Lets frames pass. An instance conducts one request.

const Game = preload("../game.gd")
const Reply = preload("../../common/reply.gd")

## After this long the server gets a reply, and with it the chance to stop.
const _SLICE_USEC: int = 100000
const _LONGEST_WAIT_USEC: int = 250000

var _game: Game
var _args: Dictionary
var _frames: int = 0
var _physics_frames: int = Engine.get_physics_frames()
var _slice_end: int = Time.get_ticks_usec() + _SLICE_USEC
var _real_time: bool
var _wanted: int
var _counts_ticks: bool
var _is_timed: bool
var _has_goal: bool
var _times: Array[Dictionary] = []


static func run(game: Game, args: Dictionary) -> Dictionary:
	var advance: Object = game.script("ops/advance_game.gd").new(game, args)
	var reply: Dictionary = advance.call("check_goal")
	if reply.is_empty():
		game.conductor = func() -> Dictionary: return advance.call(&"end_frame")
	return reply


func _init(game: Game, args: Dictionary) -> void:
	_game = game
	_args = args
	_real_time = args["realTime"]
	_wanted = args["frames"]
	_counts_ticks = args["physics"]
	_is_timed = args.has("timed")
	_has_goal = args.has("until") or args.has("untilAwaited") or args.has("untilSignal")
	if _real_time:
		game.timing.count_wait(_LONGEST_WAIT_USEC)


func end_frame() -> Dictionary:
	_frames = Engine.get_physics_frames() - _physics_frames if _counts_ticks else _frames + 1
	var is_last: bool = _frames >= _wanted or _game.timing.logic_ended > _slice_end
	_game.finish_frame(_choose_drawing(is_last) if _real_time else Game.View.Drawing.UNSEEN)
	if _is_timed:
		_note_time()
	var reply: Dictionary = check_goal() if _has_goal else {}
	return _report(false) if is_last and reply.is_empty() else reply


## The reply, if there is no need to go on.
func check_goal() -> Dictionary:
	var reached: bool = false
	if _args.has("until"):
		var snippets: Object = _game.part(_game.script("snippets.gd"))
		var path: String = _args.get("nodePath", ".")
		var reply: Dictionary = snippets.call("evaluate", _args["until"], path)
		if not reply.has("ok"):
			return reply
		reached = true if reply["ok"]["value"] else false
	elif _args.has("untilAwaited"):
		reached = _game.part(_game.script("snippets.gd"))["finished"]
	elif _args.has("untilSignal"):
		var signals: Object = _game.part(_game.script("signals.gd"))
		reached = signals.call("count", _args["untilSignal"]) >= _args["count"]
	return _report(reached) if reached or _wanted == 0 else {}


## In real time, a slow renderer costs pictures and not speed, unless a replay would notice.
func _choose_drawing(is_last: bool) -> Game.View.Drawing:
	if _game.view.headless:
		return Game.View.Drawing.SKIPPED
	if _frames >= _wanted or (is_last and Time.get_ticks_usec() > _game.painter.get("rested_at")):
		return Game.View.Drawing.SHOWN
	if not _game.view.has_notifiers:
		return Game.View.Drawing.SKIPPED
	if _game.journal.recording:
		return Game.View.Drawing.FULL
	var flaw: String = "frames went undrawn before the recording, which delays visibility notifiers"
	_game.journal.flaws[flaw + "; start it in a session that is paused from the launch"] = true
	return Game.View.Drawing.SKIPPED


func _note_time() -> void:
	var usec: int = _game.timing.logic_ended - _game.timing.began
	_times.append({ "frame": _game.frame, "ms": usec / 1000.0 })


func _report(reached: bool) -> Dictionary:
	return Reply.ok(
		{ "frames": _frames, "frame": _game.frame, "reached": reached, "times": _times }
	)
