extends SceneTree
## Raises an error, to show whether the engine's debugger then stops at a prompt.


func _initialize() -> void:
	_fail([])
	print("unattended")
	quit()


func _fail(empty: Array[int]) -> void:
	print(empty[0])
