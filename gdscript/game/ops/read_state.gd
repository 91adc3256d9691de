extends RefCounted
## Gives what runs are compared by.

const Game = preload("../game.gd")
const Reply = preload("../../common/reply.gd")
const State = preload("../state.gd")


static func run(game: Game, _args: Dictionary) -> Dictionary:
	return Reply.ok({ "state": "\n".join(State.new(game).lines) })
