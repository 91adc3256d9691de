extends RefCounted
## Starts or ends a recording.

const Game = preload("../game.gd")
const Literal = preload("../../common/literal.gd")
const Reply = preload("../../common/reply.gd")


static func run(game: Game, args: Dictionary) -> Dictionary:
	game.journal.recording = args["recording"]
	var literal: Literal = Literal.new()
	var entries: Array = []
	for entry: Dictionary in [] if args["recording"] else game.journal.entries:
		var written: Dictionary = entry.duplicate()
		if entry.has("event"):
			written["event"] = literal.write(entry["event"])
		entries.append(written)
	return Reply.ok({ "entries": entries, "warnings": game.journal.flaws.keys() })
