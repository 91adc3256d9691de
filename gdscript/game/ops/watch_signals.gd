extends RefCounted
## Reports the emissions so far, and changes which signals are watched.

const Game = preload("../game.gd")
const Reply = preload("../../common/reply.gd")
const Signals = preload("../signals.gd")


static func run(game: Game, args: Dictionary) -> Dictionary:
	var signals: Signals = game.part(Signals)
	var reply: Dictionary = Reply.ok({ "emissions": signals.emissions })
	var names: Array = args.get("signals", [])
	signals.watch(names)
	for name: String in names:
		var failure: Dictionary = signals.check(name)
		if failure:
			signals.watch([])
			return failure
	return reply
