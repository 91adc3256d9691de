extends RefCounted
## Starts or stops the engine's script profiler.

const Game = preload("../game.gd")
const Reply = preload("../../common/reply.gd")


static func run(_game: Game, args: Dictionary) -> Dictionary:
	if not EngineDebugger.has_profiler("scripts"):
		var problem: String = "this Godot cannot profile without stopping at a prompt"
		return Reply.fail("UNSUPPORTED", problem, "use Godot 4.6.3 or later")
	Engine.print_to_stdout = true
	EngineDebugger.profiler_enable("scripts", args["enabled"])
	return Reply.ok({})
