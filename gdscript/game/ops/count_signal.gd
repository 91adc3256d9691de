extends RefCounted
## Tells how often a watched signal has been emitted.

const Game = preload("../game.gd")
const Reply = preload("../../common/reply.gd")
const Signals = preload("../signals.gd")


static func run(game: Game, args: Dictionary) -> Dictionary:
	var signals: Signals = game.part(Signals)
	var failure: Dictionary = signals.check(args["signal"])
	return failure if failure else Reply.ok({ "count": signals.count(args["signal"]) })
