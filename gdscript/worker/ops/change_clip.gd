extends RefCounted
## Writes or removes the parts of a clip that the edit's file holds.

const ClipEdit = preload("../content/clip_edit.gd")
const Classes = preload("../../common/classes.gd")
const PlayerClip = preload("../content/player_clip.gd")
const SpriteClip = preload("../content/sprite_clip.gd")
const Worker = preload("../worker.gd")


static func run(worker: Worker, args: Dictionary) -> Dictionary:
	var edit: ClipEdit = ClipEdit.new(worker, args)
	var clip: Dictionary = args["clip"]
	if edit.values.failure:
		return edit.finish()
	if args["remove"] and clip.size() > 1:
		edit.values.fail("remove takes only the name", "leave the rest out")
	elif edit.node is AnimationMixer:
		PlayerClip.new(edit, clip).apply(args["remove"])
	elif edit.node is AnimatedSprite2D or edit.node is AnimatedSprite3D:
		SpriteClip.new(edit, clip).apply(args["remove"])
	else:
		edit.values.fail(
			"a %s has no clips" % Classes.name_of(edit.node),
			"give an AnimationPlayer or an AnimatedSprite2D or 3D"
		)
	return edit.finish()
