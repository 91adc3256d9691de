extends RefCounted
## Patterns over GDScript source.

const _STRING: String = (
	r"""(?:"{3}[\s\S]*?"{3}|'{3}[\s\S]*?'{3}|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')"""
)
## $Path, or %Name where the sign cannot be the remainder's.
const NODE_PATH: String = (
	r"(?:\$|(?<![\w)\]\x22'])(?<![\w)\]\x22'] )%|(?<=return |if |in |not |and |or |else |await )%)"
	+ r"(?:\x22[^\x22\n]*\x22|'[^'\n]*'|[/%]?[A-Za-z_]\w*(?:/%?\w+)*)"
)
## A name or a node path, and then any members, calls and subscripts.
const CHAIN: String = (
	r"(?<![\w.$%)\]])(?:" + NODE_PATH + r"|\w+)"
	+ r"(?:\.\w+|(?<round>\((?:[^()]|(?&round))*+\))|(?<square>\[(?:[^\[\]]|(?&square))*+\]))*"
)


## A pattern that does not match in strings and comments.
static func in_code(pattern: String) -> RegEx:
	return RegEx.create_from_string("(?:#[^\\n]*|%s)(*SKIP)(*FAIL)|%s" % [_STRING, pattern])


## Gives what reloading gives, without a word from the engine.
static func reload_silently(script: GDScript, source: String) -> Error:
	var was_printing: bool = Engine.print_error_messages
	Engine.print_error_messages = false
	script.source_code = source
	var error: Error = script.reload(true)
	Engine.print_error_messages = was_printing
	return error
