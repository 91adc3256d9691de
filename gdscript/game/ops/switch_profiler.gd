extends RefCounted
## Starts or stops the engine's script profiler.

const Game = preload("../game.gd")
const Reply = preload("../../common/reply.gd")

const _FLUSHING: String = "application/run/flush_stdout_on_print"


static func run(_game: Game, args: Dictionary) -> Dictionary:
	if not EngineDebugger.has_profiler("scripts"):
		var problem: String = "this Godot cannot profile without stopping at a prompt"
		return Reply.fail("UNSUPPORTED", problem, "use Godot 4.6.3 or later")
	if not ProjectSettings.get_setting_with_override(_FLUSHING):
		var problem: String = "the project holds back the output that the profiler reports in"
		return Reply.fail("UNSUPPORTED", problem, "turn %s.debug on again" % _FLUSHING)
	Engine.print_to_stdout = true
	EngineDebugger.profiler_enable("scripts", args["enabled"])
	return Reply.ok({})
