/* What is read of scripts and other sources without the engine, and globs. */
#include "base/path.h"
#include "format/script_outline.h"
#include "format/uid.h"
#include "fuzz.h"
#include "project/usages.h"

static void exercise(Call *call, Span input)
{
    static const char *const names[] = {"a.gd",   "a.cs",  "a.gdshader",   "a.tscn",
                                        "a.gltf", "a.obj", "a.png.import", "project.godot"};
    Arena *arena = call->arena;
    script_header_read(arena, input);
    script_outline_read(arena, input);
    uid_in_header(input);
    uid_in_sidecar(input);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        Usages usages = usages_scan(arena, path_join(arena, "res://", names[i]), input);
        VEC_EACH (usage, &usages.paths)
            REQUIRE(usage->offset + usage->length <= input.length);
    }
    const char *pattern = span_copy(arena, span_take_until(&input, '\n'));
    const char *path = span_copy(arena, span_take_until(&input, '\n'));
    if (strlen(pattern) <= 256) {
        path_matches_glob(path, pattern);
        REQUIRE(path_matches_glob(path, "**"));
    }
    path_rebase(arena, "res://a/b.tscn", path);
}
