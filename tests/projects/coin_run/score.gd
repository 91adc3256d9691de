extends Node

signal changed(total: int)

var total: int = 0


func add(points: int) -> void:
	total += points
	print("score: %d" % total)
	changed.emit(total)
