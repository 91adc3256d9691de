extends RefCounted
## Runs code on a node.

const Game = preload("../game.gd")
const Reply = preload("../../common/reply.gd")
const Snippets = preload("../snippets.gd")


static func run(game: Game, args: Dictionary) -> Dictionary:
	var snippets: Snippets = game.part(Snippets)
	var path: String = args.get("nodePath", ".")
	if args.has("reads"):
		var reply: Dictionary = snippets.evaluate(args["code"], path)
		return _report(game, true, reply["ok"]["value"]) if reply.has("ok") else reply
	if args.has("code"):
		var failure: Dictionary = snippets.start(args["code"], path)
		if failure:
			return failure
		game.journal.add({ "code": args["code"], "nodePath": path })
		game.settle()
	else:
		game.journal.note_resumed()
	return _report(game, snippets.finished, snippets.value if snippets.finished else null)


static func _report(game: Game, finished: bool, value: Variant) -> Dictionary:
	return Reply.ok({ "finished": finished, "value": game.literal(value) })
