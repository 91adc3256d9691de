class_name Runner
extends CharacterBody2D

const GRAVITY: float = 900.0

@export var speed: float = 120.0
@export var jump_speed: float = 300.0


func _physics_process(delta: float) -> void:
	velocity.x = speed
	velocity.y += GRAVITY * delta
	if is_on_floor() and Input.is_action_just_pressed("jump"):
		velocity.y = -jump_speed
	move_and_slide()
