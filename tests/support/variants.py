"""Ways in which editors save the same files. Each takes a project and changes it."""


def _each(change, extensions=(".gd", ".tscn", ".godot", ".uid")):
    def apply(project):
        for path, content in project.files().items():
            if path.endswith(extensions):
                project.write(path, change(content))

    return apply


VARIANTS = {
    "crlf": _each(lambda content: content.replace(b"\n", b"\r\n")),
    # Godot does not open a scene that has one.
    "bom": _each(lambda content: b"\xef\xbb\xbf" + content, (".gd",)),
    "no final newline": _each(lambda content: content.rstrip(b"\n")),
}
