"""After any change, a warm server's verdict is that of a cold one, and of a bare engine.

GODOT_MCP_VALIDATION_SEEDS=N runs N seeds in place of one.
"""

import json
import os
import random
import re
import subprocess
from collections import Counter
from dataclasses import dataclass

import pytest
from support.paths import BINARY
from support.server import environment

SEEDS = int(os.environ.get("GODOT_MCP_VALIDATION_SEEDS", "1"))
STEPS = 30
TYPES = ["int", "String", "Vector2"]
SCENE = """[gd_scene format=3]
[ext_resource type="Script" path="res://{}" id="1"]
[node name="N" type="Node"]
script = ExtResource("1")
"""


@dataclass
class Script:
    """Its members carry its number, so they never clash with those of a base."""

    number: int
    path: str
    class_name: str | None = None
    type: str = "int"
    base: str = "Node"
    uses: tuple = ()
    flaw: str = ""
    awaits: bool = False

    def text(self):
        n = self.number
        lines = [
            f"class_name {self.class_name}" if self.class_name else "",
            f"extends {self.base}",
            f"const VALUE{n} = {self.type}()",
            f"var member{n}: {self.type}",
            f"class Inner{n}:\n\tvar part: {self.type}",
            f"static func make{n}() -> {self.type}:",
            f"\t{'await Engine.get_main_loop().process_frame' if self.awaits else 'pass'}",
            f"\treturn VALUE{n}",
            f"func use{n}() -> void:",
        ]
        lines += [f"\tvar _v{i}: {use}" for i, use in enumerate(self.uses)]
        return "\n".join([*lines, f"\t{self.flaw or 'pass'}\n"]).encode()


class World:
    """Each change is right for the file that it makes, and may break any other."""

    def __init__(self, project, seed):
        self.project, self.chance = project, random.Random(seed)
        self.scripts, self.autoloads, self.count, self.blamed = [], {}, 0, set()
        for _ in range(6):
            self.add()
        self.add_autoload()
        for script in self.scripts:
            self.rewire(script)

    def fresh(self, prefix):
        self.count += 1
        return f"{prefix}{self.count}"

    def pick(self):
        return self.chance.choice(self.scripts)

    def save(self, script):
        self.project.write(script.path, script.text())

    def save_settings(self):
        lines = "".join(f'{name}="*res://{path}"\n' for name, (path, _) in self.autoloads.items())
        self.project.write("project.godot", f"config_version=5\n[autoload]\n{lines}")

    def use(self, other):
        n, loaded = other.number, f'preload("res://{other.path}")'
        name = self.chance.choice([other.class_name or loaded, loaded])
        wait = "await " if other.awaits else ""
        ways = [f"{name}.VALUE{n}", f"{wait}{name}.make{n}()", f"{name}.new().member{n}"]
        ways += [f"{name}.Inner{n}.new().part"]
        ways += [
            f"{a}.member{n}" for a, (_, script) in self.autoloads.items() if script is other
        ] * 4
        if self.chance.random() < 0.15:
            self.project.write(f"{n}.tscn", SCENE.format(other.path))
            return f'PackedScene = preload("res://{n}.tscn")'
        return f"{other.type} = {self.chance.choice(ways)}"

    def rewire(self, script=None):
        script = script or self.pick()
        others = [other for other in self.scripts if other is not script]
        uses = [self.use(other) for other in self.chance.sample(others, min(len(others), 2))]
        older = [other for other in others if other.number < script.number]
        script.base, script.flaw = "Node", ""
        if older and self.chance.random() < 0.6:
            base = self.chance.choice(older)
            script.base = base.class_name or f'"res://{base.path}"'
            uses.append(f"{base.type} = member{base.number}")
        script.uses = tuple(self.chance.sample(uses, self.chance.randint(0, len(uses))))
        self.save(script)

    def add(self):
        name = self.fresh("Class") if self.chance.random() < 0.6 else None
        path = self.fresh(self.chance.choice("amz")) + ".gd"
        self.scripts.append(Script(self.count, path, name))
        self.rewire(self.scripts[-1])

    def retype(self):
        script = self.pick()
        if script.awaits or self.chance.random() < 0.3:
            script.awaits = not script.awaits
        else:
            script.type = self.chance.choice(TYPES)
        self.save(script)

    def spoil(self):
        script = self.pick()
        script.flaw = self.chance.choice(["", "var unused = 1", "print(nothing)", "if (:"])
        self.save(script)

    def rename_class(self):
        script = self.pick()
        script.class_name = self.chance.choice([None, self.fresh("Class"), self.pick().class_name])
        self.save(script)

    def rename(self):
        script, path = self.pick(), self.fresh("renamed") + ".gd"
        (self.project.root / script.path).rename(self.project.root / path)
        script.path = path

    def delete(self):
        if len(self.scripts) > 3:
            script = self.scripts.pop(self.chance.randrange(len(self.scripts)))
            (self.project.root / script.path).unlink()

    def add_autoload(self):
        name, script = self.chance.choice(["First", "Second"]), self.pick()
        path = script.path
        if self.chance.random() < 0.4:
            path = f"{name}.tscn"
            self.project.write(path, SCENE.format(script.path))
        self.autoloads[name] = path, script
        self.save_settings()

    def remove_autoload(self):
        self.autoloads.pop(self.chance.choice(["First", "Second"]), None)
        self.save_settings()

    def mend(self):
        """Rewrites the files that were at fault, and leaves alone those that need them."""
        for script in self.scripts:
            if f"res://{script.path}" in self.blamed:
                self.rewire(script)

    def change(self, blamed):
        self.blamed = blamed
        changes = [self.rewire, self.retype, self.retype, self.spoil, self.spoil, self.add]
        changes += [self.rename_class, self.rename, self.delete]
        changes += [self.add_autoload, self.remove_autoload]
        change = self.chance.choice(changes + [self.mend] * (16 if blamed else 0))
        change()
        return change.__name__


def verdict(result):
    return result["valid"], result["checked"], result["diagnostics"]


def cold(project, **options):
    arguments = json.dumps({"projectPath": str(project.root)} | options)
    command, env = [BINARY, "call", "validate_project", arguments], environment(project.server.home)
    return json.loads(subprocess.run(command, env=env, capture_output=True, check=False).stdout)


def blamed_by_a_bare_engine(project, paths):
    """Which other scripts fail because of these depends on the order of loading."""
    project.judge(f"for path in {json.dumps(paths)}: load(path)", allow_errors=True)
    said = project.last_stderr.partition("ANSWERED")[0]
    return set(
        re.findall(r"SCRIPT ERROR: Parse Error: (?!Could not).*\n.*\((res://.*):\d+\)", said)
    )


@pytest.mark.parametrize("seed", range(SEEDS))
def test_a_warm_verdict_equals_a_cold_one(project, seed):
    world, history, outcomes = World(project, seed), [], Counter()
    for _ in range(STEPS):
        if world.chance.random() < 0.3:
            one = {"scripts": [world.pick().path]}
            assert verdict(project.call("validate_project", **one)) == verdict(cold(project, **one))
        warm = project.call("validate_project")
        assert verdict(warm) == verdict(cold(project)), history
        blamed = {file["path"] for file in warm["results"] if not file["valid"]}
        paths = [f"res://{script.path}" for script in world.scripts]
        assert blamed_by_a_bare_engine(project, paths) <= blamed, history
        assert warm["valid"] == ("SCRIPT ERROR" not in project.last_stderr), history
        outcomes["valid" if warm["valid"] else "invalid"] += 1
        history.append([world.change(blamed) for _ in range(world.chance.choice([1, 1, 2]))])
    print("OUTCOMES", dict(outcomes))
    assert seed or len(outcomes) == 2
