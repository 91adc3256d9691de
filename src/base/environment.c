#include "base/environment.h"

#include <uv.h>

#include "base/path.h"

const char *environment_get(Arena *arena, const char *name)
{
    size_t size = 128;
    char *value = arena_alloc(arena, size);
    int result = uv_os_getenv(name, value, &size);
    if (result == UV_ENOBUFS) {
        value = arena_alloc(arena, size);
        result = uv_os_getenv(name, value, &size);
    }
    return result == 0 && *value ? value : NULL;
}

const char *environment_expand(Arena *arena, const char *path)
{
    if (*path != '$')
        return path;
    Span rest = span_of(path + 1);
    const char *value = environment_get(arena, span_copy(arena, span_take_until(&rest, '/')));
    return value ? path_join(arena, value, rest.data) : NULL;
}

char **environment_with(Arena *arena, const StringList *changes)
{
    StringList all = {0};
    VEC_EACH (change, changes)
        VEC_PUSH(arena, &all, *change);
    uv_env_item_t *items = NULL;
    int count = 0;
    uv_os_environ(&items, &count);
    for (int i = 0; i < count; i++) {
        const char *start = text_format(arena, "%s=", items[i].name);
        bool changed = false;
        VEC_EACH (change, changes)
            changed = changed || text_starts_with(*change, start);
        if (!changed)
            VEC_PUSH(arena, &all, text_format(arena, "%s%s", start, items[i].value));
    }
    uv_os_free_environ(items, count);
    VEC_PUSH(arena, &all, NULL);
    return (char **)all.items;
}

void debug_log(const char *format, ...)
{
    CLEANUP(arena_free) Arena scratch = {0};
    if (!text_equal(environment_get(&scratch, "DEBUG"), "true"))
        return;
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "godot-mcp: %s\n", text_format_list(&scratch, format, arguments));
    va_end(arguments);
}
