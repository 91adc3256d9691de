@tool
extends RefCounted
## Pictures of what a viewport shows, in the editor or in a game.
@warning_ignore_start("return_value_discarded", "unsafe_call_argument")


## Null with no display. It draws now, because a hidden or idle window does not.
static func take(viewport: Viewport) -> Image:
	if DisplayServer.get_name() == "headless":
		return null
	RenderingServer.force_draw(false)
	var image: Image = viewport.get_texture().get_image()
	if image == null or image.is_empty():
		return null
	image.convert(Image.FORMAT_RGB8)
	if viewport.use_hdr_2d:
		image.linear_to_srgb()
	return image
