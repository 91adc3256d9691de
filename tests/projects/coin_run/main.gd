extends Node2D

@export var runner: Runner


func _ready() -> void:
	print("Coin Run has %d nodes at the top" % get_child_count())
	Score.changed.connect(_on_score_changed)


func _process(_delta: float) -> void:
	if runner.position.x > get_viewport_rect().size.x + 320.0:
		get_tree().quit()


func _on_score_changed(total: int) -> void:
	($Hud/Score as Label).text = "Score: %d" % total
