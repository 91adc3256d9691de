extends RefCounted
## Gives what runs are compared by.

const Game = preload("../game.gd")
const Reply = preload("../../common/reply.gd")
const State = preload("../state.gd")


static func run(game: Game, _args: Dictionary) -> Dictionary:
	var state: String = "\n".join(State.new(game).lines)
	# Each run has a private folder of its own, which holds its user://.
	return Reply.ok({ "state": state.replace(game.channel.folder, "") })
