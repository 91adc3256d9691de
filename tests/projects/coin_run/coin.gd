extends Area2D

@export var points: int = 1


func _on_body_entered(_body: Node2D) -> void:
	Score.add(points)
	queue_free()
