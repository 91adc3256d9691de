@tool
extends EditorExportPlugin
## Keeps the addon and the annotations out of an export whose preset has no filter for them.


## Plugins take turns by name, and this must come before "GDScript", which adds compiled scripts.
func _get_name() -> String:
	return "AnnotationFilter"


func _export_file(path: String, _type: String, _features: PackedStringArray) -> void:
	for folder: String in ["res://addons/godot_mcp_annotations/", "res://.godot-mcp/"]:
		if path.begins_with(folder):
			skip()
