"""What needs no tool of its own, because the general forms of a value build it."""

from support.project import new, op


def create(project, kind, properties):
    project.call("create_resource", resourcePath="r.tres", className=kind, properties=properties)


def scene(project, *nodes):
    project.call("create_scene", scenePath="a.tscn")
    adding = (
        op("add_node", ".", nodeType=kind, newName=name, properties=p) for kind, name, p in nodes
    )
    project.modify("a.tscn", *adding)


def test_materials(project):
    code = "shader_type spatial;\nuniform vec3 tint : source_color;\nuniform float power = 1.0;\n"
    glow = new("ShaderMaterial", shader=new("Shader", code=code))
    glow["properties"] |= {"shader_parameter/tint": "red", "shader_parameter/power": 2}
    metal = {"emission": "#00ff00", "emission_enabled": True, "transparency": "Alpha"}
    create(project, "StandardMaterial3D", metal | {"next_pass": glow})
    assert project.judge("""
        return values(load("res://r.tres"), ["emission", "transparency",
            "next_pass:shader_parameter/tint", "next_pass:shader_parameter/power"]).values()
    """) == ["Color(0, 1, 0, 1)", "1", "Color(1, 0, 0, 1)", "2.0"]


def test_a_theme(project):
    properties = {
        "default_font_size": 20,
        "Button/colors/font_color": "#ff0000",
        "Button/constants/h_separation": 7,
        "Label/font_sizes/font_size": 31,
        "Button/styles/normal": new("StyleBoxFlat", bg_color="navy_blue", corner_radius_top_left=4),
        "Title/base_type": "Label",
    }
    create(project, "Theme", properties)
    scene(project, ("Button", "B", {"theme": "res://r.tres"}))
    assert project.judge("""
        var button = enter("a.tscn").get_node("B")
        return [button.get_theme_color("font_color").to_html(), button.get_theme_constant("h_separation"),
            button.get_theme_stylebox("normal").corner_radius_top_left,
            button.theme.get_font_size("font_size", "Label"), button.theme.get_type_variation_base("Title")]
    """) == ["ff0000ff", 7, 4, 31, "Label"]


def test_curves(project):
    points = {"point_0/position": [0, 0], "point_1/position": [0.5, 4], "point_2/position": [1, 1]}
    create(project, "Curve", points | {"point_count": 3, "max_value": 5, "point_1/left_tangent": 2})
    bend = {"point_count": 2, "point_0/position": [0, 0], "point_1/position": [30, 40]}
    scene(project, ("Path2D", "Path", {"curve": new("Curve2D", **bend)}))
    assert project.judge("""
        var curve = load("res://r.tres")
        return [curve.point_count, curve.sample(0.5), curve.sample(1), curve.get_point_left_tangent(1),
            roundi(open("a.tscn").get_node("Path").curve.get_baked_length())]
    """) == [3, 4, 1, 2, 50]


def test_a_gradient_as_placeholder_art(project):
    disc = new("Gradient", offsets=[0, 0.9, 1], colors=["gold", "gold", "#00000000"])
    shape = {
        "fill": "Radial",
        "fill_from": [0.5, 0.5],
        "fill_to": [1, 0.5],
        "width": 16,
        "height": 16,
    }
    scene(
        project, ("Sprite2D", "Coin", {"texture": new("GradientTexture2D", gradient=disc, **shape)})
    )
    assert project.judge("""
        var image = open("a.tscn").get_node("Coin").texture.get_image()
        return [image.get_pixel(8, 8).to_html(), image.get_pixel(0, 0).a]
    """) == ["ffd700ff", 0]


def test_particles(project):
    shrink = new("Curve", point_count=2, **{"point_0/position": [0, 1], "point_1/position": [1, 0]})
    motion = new(
        "ParticleProcessMaterial",
        emission_sphere_radius=5,
        emission_shape="Sphere",
        initial_velocity_min=40,
        initial_velocity_max=90,
        gravity=[0, 98, 0],
        scale_curve=new("CurveTexture", curve=shrink),
        color_ramp=new("GradientTexture1D", gradient=new("Gradient", colors=["white", "red"])),
    )
    scene(project, ("GPUParticles2D", "Sparks", {"amount": 30, "process_material": motion}))
    assert project.judge("""
        var motion = open("a.tscn").get_node("Sparks").process_material
        return [motion.emission_sphere_radius, motion.initial_velocity_min, motion.initial_velocity_max,
            motion.scale_curve.curve.sample(0), motion.color_ramp.gradient.sample(1).to_html()]
    """) == [5, 40, 90, 1, "ff0000ff"]


def test_a_state_machine_that_travels(project):
    scene(project, ("AnimationPlayer", "Player", {}), ("Node2D", "Body", {}))
    for name, x in [("idle", 1), ("run", 2)]:
        track = {"path": "Body:position:x", "keys": [{"time": 0, "value": x}]}
        project.call(
            "set_animation", scenePath="a.tscn", nodePath="Player", name=name, tracks=[track]
        )

    def step(**properties):
        return new("AnimationNodeStateMachineTransition", advance_mode="Auto", **properties)

    machine = {
        "transitions": ["Start", "idle", step(), "idle", "run", step(advance_condition="moving")],
        "states/idle/node": new("AnimationNodeAnimation", animation="idle"),
        "states/run/position": [300, 100],
        "states/run/node": new("AnimationNodeAnimation", animation="run"),
    }
    properties = {
        "tree_root": new("AnimationNodeStateMachine", **machine),
        "anim_player": "../Player",
    }
    project.modify(
        "a.tscn",
        op("add_node", ".", nodeType="AnimationTree", newName="Tree", properties=properties),
    )
    travel = """
        var scene = enter("a.tscn")
        for i in 5:
            await process_frame
        return [scene.get_node("Tree")["parameters/playback"].get_current_node(), scene.get_node("Body").position.x]
    """
    assert project.judge(travel) == ["idle", 1]
    project.set("a.tscn", "Tree", {"parameters/conditions/moving": True})
    assert project.judge(travel) == ["run", 2]
