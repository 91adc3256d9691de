extends RefCounted
## The replies to a request. A script error makes a function return {}, so success is explicit.
## The codes are those of schemas/common.json.


static func ok(result: Dictionary) -> Dictionary:
	return { "ok": result }


static func fail(code: String, problem: String, remedy: String) -> Dictionary:
	return { "error": { "code": code, "problem": problem, "remedy": remedy } }


## The server puts the nearest of the known names in the remedy's place, if any is near.
static func unknown(
	code: String, problem: String, remedy: String, given: String, known: PackedStringArray
) -> Dictionary:
	var reply: Dictionary = fail(code, problem, remedy)
	reply["error"]["given"] = given
	reply["error"]["known"] = known
	return reply


## The server adds what the engine has said about the file.
static func broken(path: String, problem: String, remedy: String) -> Dictionary:
	var reply: Dictionary = fail("BROKEN_DEPENDENCY", problem, remedy)
	reply["error"]["culprit"] = path
	return reply


## The server adds the errors that the engine raised during this request.
static func quoting_engine(reply: Dictionary) -> Dictionary:
	reply["error"]["quote"] = true
	return reply
