@tool
extends SceneTree
## Run with --editor: opens and saves each scene and resource that follows "--", as a person would.


func _initialize():
	await process_frame
	while EditorInterface.get_resource_filesystem().is_scanning():
		await process_frame
	for path in OS.get_cmdline_user_args():
		if path.ends_with(".tres"):
			ResourceSaver.save(load(path))
			continue
		while not EditorInterface.get_open_scenes().has(path):
			EditorInterface.open_scene_from_path(path)
			await process_frame
		EditorInterface.save_scene_as(path, false)
	quit()
