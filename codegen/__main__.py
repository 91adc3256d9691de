"""python -m codegen --schemas DIR --gdscript DIR --out DIR [--depfile FILE]"""

import argparse
import json
import sys
from pathlib import Path

import jinja2

from . import c_code, model, names, reference
from .export import export_tool
from .listing import list_entry
from .read_contract import read_contract
from .scripts import read_scripts
from .source import SchemaError

TEMPLATES = Path(__file__).parent / "templates"


def _compact(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _indented(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, indent=1)


def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals.update(c=c_code, rows=reference.rows)
    environment.filters.update(
        snake=names.snake,
        member=names.member,
        compact=_compact,
        indented=_indented,
        exported=export_tool,
        listed=list_entry,
    )
    for kind in (model.Enum, model.Array, model.Map, model.Struct):
        environment.tests[kind.__name__] = lambda value, kind=kind: isinstance(value, kind)
    return environment


def generate(schemas: Path, gdscript: Path, out: Path) -> None:
    contract = read_contract(schemas)
    scripts = read_scripts(gdscript)
    environment = _environment()
    for template in TEMPLATES.glob("[a-z]*.j2"):
        text = environment.get_template(template.name).render(vars(contract), scripts=scripts)
        target = out / template.stem
        # An untouched header spares the files that include it.
        if not target.exists() or target.read_bytes() != text.encode():
            target.write_bytes(text.encode())


def write_depfile(depfile: Path, target: Path, folders: list[Path]) -> None:
    """Lists folders too, so that a new file reruns the generator."""
    paths = [path for folder in folders for path in (folder, *folder.rglob("*"))]
    escaped = [
        path.as_posix().replace(" ", "\\ ")
        for path in (target, *paths)
        if "__pycache__" not in path.parts
    ]
    depfile.write_text(f"{escaped[0]}: {' '.join(escaped[1:])}\n", encoding="utf-8")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    for option in ("--schemas", "--gdscript", "--out"):
        parser.add_argument(option, type=Path, required=True)
    parser.add_argument("--depfile", type=Path)
    options = parser.parse_args()
    try:
        generate(options.schemas, options.gdscript, options.out)
    except SchemaError as error:
        print(error, file=sys.stderr)
        return 1
    if options.depfile:
        inputs = [options.schemas, options.gdscript, TEMPLATES.parent]
        write_depfile(options.depfile, options.out / "types.h", inputs)
    return 0


if __name__ == "__main__":
    sys.exit(main())
