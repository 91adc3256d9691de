extends RefCounted
## Draws the frame and leaves its pixels in a file.

const Game = preload("../game.gd")
const Reply = preload("../../common/reply.gd")


static func run(game: Game, _args: Dictionary) -> Dictionary:
	var root: Window = game.tree.root
	game.painter.call("draw_again")
	var image: Image = root.get_texture().get_image()
	if image == null or image.is_empty():
		var remedy: String = "check the graphics driver"
		return Reply.quoting_engine(Reply.fail("ENGINE_FAILED", "Godot drew nothing", remedy))
	if image.get_format() != Image.FORMAT_RGB8:
		image.convert(Image.FORMAT_RGBA8)
	if root.use_hdr_2d:
		image.linear_to_srgb()
	var path: String = game.channel.folder.path_join("frame")
	FileAccess.open(path, FileAccess.WRITE).store_buffer(image.get_data())
	return Reply.ok(
		{
			"file": path,
			"width": image.get_width(),
			"height": image.get_height(),
			"channels": 3 if image.get_format() == Image.FORMAT_RGB8 else 4,
			"transparent": root.transparent_bg,
		}
	)
