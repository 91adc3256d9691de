#include "base/path.h"

#include "base/utf8.h"
#include "base/vec.h"

const char *path_join(Arena *arena, const char *folder, const char *name)
{
    Buffer out = {.arena = arena};
    buffer_reserve(&out, strlen(folder) + strlen(name) + 1);
    buffer_add_text(&out, folder);
    if (*folder && *name && !text_ends_with(folder, "/"))
        buffer_add_char(&out, '/');
    buffer_add_text(&out, name);
    return buffer_text(&out);
}

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_parent(Arena *arena, const char *path)
{
    const char *slash = strrchr(path, '/');
    if (!slash)
        return ".";
    bool is_root = slash == path || slash[-1] == ':' || slash[-1] == '/';
    return span_copy(arena, span_between(path, slash + is_root));
}

const char *path_stem(Arena *arena, const char *path)
{
    const char *name = path_name(path), *dot = strrchr(name, '.');
    return dot ? span_copy(arena, span_between(name, dot)) : name;
}

bool path_has_extension(const char *path, const char *extensions)
{
    const char *dot = strrchr(path, '.');
    char lower[16];
    size_t length = dot ? strlen(dot + 1) : 0;
    if (!length || length > sizeof lower)
        return false;
    for (size_t i = 0; i < length; i++)
        lower[i] = to_lower(dot[i + 1]);
    for (Span rest = span_of(extensions); rest.length;) {
        if (span_equal(span_take_until(&rest, ' '), (Span){lower, length}))
            return true;
    }
    return false;
}

bool path_is_absolute(const char *path)
{
    return path[0] == '/' || (is_word_start(path[0]) && path[1] == ':' && path[2] == '/');
}

const char *path_after(const char *path, size_t length)
{
    if (!path[length] || (length && path[length - 1] == '/'))
        return path + length;
    return path[length] == '/' ? path + length + 1 : NULL;
}

bool path_climbs(const char *path)
{
    for (Span rest = span_of(path); rest.length;) {
        if (span_is(span_take_until(&rest, '/'), ".."))
            return true;
    }
    return false;
}

const char *path_simplify(Arena *arena, const char *path)
{
    StringList segments = string_split(arena, path, '/'), kept = {0};
    VEC_EACH (segment, &segments) {
        bool can_climb = kept.count && !text_equal(kept.items[kept.count - 1], "..");
        if (text_equal(*segment, "..") && can_climb)
            kept.count--;
        else if (!text_equal(*segment, "."))
            VEC_PUSH(arena, &kept, *segment);
    }
    return string_list_join(arena, &kept, "/");
}

const char *path_rebase(Arena *arena, const char *holder, const char *path)
{
    if (strstr(path, "://") || path_is_absolute(path))
        return path;
    const char *folder = path_parent(arena, holder + strlen("res://"));
    return path_join(arena, "res://", path_simplify(arena, path_join(arena, folder, path)));
}

/* Moves `reached`, the set of path offsets that the pattern so far can end at, over a wildcard. */
static void spread(bool *reached, Span path, bool crosses_folders, bool whole_folders)
{
    bool open = false;
    for (size_t i = 0; i <= path.length; i++) {
        bool after_slash = i && path.data[i - 1] == '/';
        bool extends = open && (whole_folders ? after_slash : crosses_folders || !after_slash);
        open = reached[i] || (crosses_folders ? open : extends);
        reached[i] = reached[i] || extends;
    }
}

static void step(bool *reached, Span path, char wanted)
{
    for (size_t i = path.length + 1; i--;) {
        bool fits = reached[i] && i < path.length &&
                    (wanted == '?' ? path.data[i] != '/' : path.data[i] == wanted);
        reached[i] = false;
        if (fits) {
            size_t length = wanted == '?' ? utf8_character_length(span_from(path, i)) : 1;
            reached[i + (length ? length : 1)] = true;
        }
    }
}

/* Tracks every position at once, because backtracking takes exponential time on "*a*a*a…". */
bool path_matches_glob(const char *path, const char *pattern)
{
    CLEANUP(arena_free) Arena scratch = {0};
    Span text = span_of(path);
    bool *reached = ARENA_ARRAY(&scratch, bool, text.length + 1);
    reached[0] = true;
    while (*pattern) {
        size_t stars = strspn(pattern, "*");
        bool whole_folders = stars > 1 && pattern[stars] == '/';
        if (stars)
            spread(reached, text, stars > 1, whole_folders);
        else
            step(reached, text, *pattern);
        pattern += stars ? stars + whole_folders : 1;
    }
    return reached[text.length];
}
