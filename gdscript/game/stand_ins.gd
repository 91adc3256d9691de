extends RefCounted
## What the game's scripts call, once rewriter.gd has been over them, in place of the clock's
## randomness and of a renderer that is not there.

const KEY: StringName = &"godot_mcp"

## The visibility notifiers that notifiers.gd holds to be on screen.
var on_screen: Dictionary = {}

var _seed: int
var _seeds: RandomNumberGenerator = RandomNumberGenerator.new()


func _init(first_seed: int) -> void:
	_seed = first_seed
	_seeds.seed = ~first_seed
	Engine.set_meta(KEY, self)
	reseed()


## Loading takes a number of random values that depends on the renderer.
func restart() -> void:
	seed(_seed)


func close() -> void:
	Engine.remove_meta(KEY)


func reseed() -> void:
	seed(_seeds.randi())


func generator() -> RandomNumberGenerator:
	var made: RandomNumberGenerator = RandomNumberGenerator.new()
	made.seed = _seeds.randi()
	return made


func scramble(target: Object) -> Variant:
	if target is not RandomNumberGenerator:
		return target.call("randomize")
	target.set("seed", _seeds.randi())
	return null


func is_on_screen(target: Object) -> bool:
	return on_screen.has(target) or target.call("is_on_screen")
