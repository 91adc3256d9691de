/* Finds paths by their tokens, so a file need not compile or parse, and comments do not count. */
#include "base/path.h"
#include "format/tokens.h"
#include "project/usages.h"

#define SCRIPT_EXTENSIONS "gd gdscript"
#define C_LIKE_EXTENSIONS "gdshader gdshaderinc cs"
#define DATA_EXTENSIONS "tscn tres godot cfg import gdextension json gltf fnt"
#define WAVEFRONT_EXTENSIONS "obj mtl"
/* Of project.godot. Any other is the project's own, or left over from an older Godot. */
#define ENGINE_SECTIONS                                                                     \
    "application audio autoload display editor_plugins gui internationalization rendering " \
    "shader_globals xr"

typedef struct {
    Arena *arena;
    Arena *scratch;
    const char *holder;
    Usages *usages;
    Map *last_lines; /* by name */

    Span text;
    /* Of code inside a string of the file: where each of its bytes is, and its first line. */
    const size_t *offsets;
    size_t lines_before;
} Scan;

bool usages_are_in_text(const char *path)
{
    return path_has_extension(path, DATA_EXTENSIONS " " SCRIPT_EXTENSIONS " " C_LIKE_EXTENSIONS
                                                    " " WAVEFRONT_EXTENSIONS);
}

static const char *to_resource_path(const Scan *scan, Span written, Spelling spelling)
{
    Arena *scratch = scan->scratch;
    const char *path = text_replace(scratch, span_copy(scratch, written), "\\'", "'");
    if (spelling == SPELLED_AS_URI)
        path = text_replace(scratch, path, "%20", " ");
    bool from_root = spelling == SPELLED_WHOLE || spelling == SPELLED_FROM_ROOT;
    const char *whole =
        path_rebase(scratch, from_root ? PROJECT_SETTINGS : scan->holder,
                    spelling == SPELLED_WHOLE ? path + strspn(path + 6, "/") + 6 : path);
    bool lost_slash = text_ends_with(path, "/") && !text_ends_with(whole, "/");
    return text_format(scan->arena, "%s%s", whole, lost_slash ? "/" : "");
}

static Usage *add(const Scan *scan, const Token *string, Span written, ReferenceKind kind,
                  Spelling spelling)
{
    size_t start = (size_t)(written.data - scan->text.data), end = start + written.length;
    if (scan->offsets) {
        start = scan->offsets[start];
        end = scan->offsets[end];
    }
    bool in_apostrophes = string->kind == TOKEN_STRING && string->content.data[-1] == '\'';
    Usage *usage = VEC_ADD(scan->arena, &scan->usages->paths);
    *usage = (Usage){
        .kind = kind,
        .line = scan->lines_before + string->line,
        .offset = start,
        .length = end - start,
        .spelling = spelling,
        .apostrophe = !in_apostrophes ? "'"
                      : scan->offsets ? "\\\\'"
                                      : "\\'",
    };
    if (span_starts_with(written, "uid://"))
        usage->reference.uid = span_copy(scan->arena, written);
    else
        usage->reference.path = to_resource_path(scan, written, spelling);
    return usage;
}

/* A path ends at a "::" or a ":locale", and in the midst of prose or BBCode sooner. */
static Span path_at(Span rest, bool in_prose)
{
    size_t length = strlen("res://");
    for (; length < rest.length; length++) {
        char c = rest.data[length];
        if (span_starts_with(span_from(rest, length), "\\'") && !in_prose)
            length++;
        else if (strchr(in_prose ? ":\\\r\n \t[]\"',)" : ":\\\r\n", c))
            break;
    }
    while (in_prose && rest.data[length - 1] == '.')
        length--;
    return (Span){rest.data, length};
}

static bool is_unfinished(const char *path)
{
    return strpbrk(path, "%{*?") || !strchr(path_name(path), '.');
}

/* `relative` tells how to read a string that has no res://, or is SPELLED_WHOLE to pass it over. */
static void scan_string(const Scan *scan, Token string, ReferenceKind kind, Spelling relative,
                        bool continued)
{
    Span content = string.content, rest = content;
    if (!span_find(content, ":") && content.length && content.data[0] != '/' && relative) {
        add(scan, &string, content, continued ? REFERENCE_KIND_COMPUTED : kind, relative);
        return;
    }
    const char *counted = content.data;
    for (const char *at; (at = span_find(rest, "://"));) {
        rest = span_between(at + 1, span_end(content));
        Span from = span_between(at - MIN_OF(at - content.data, 3), span_end(content));
        if (from.data + 3 != at ||
            (!span_starts_with(from, "res://") && !span_starts_with(from, "uid://")))
            continue;
        string.line += span_count(span_between(counted, at), '\n');
        counted = at;
        /* An autoload's path follows a star. */
        bool in_prose = from.data != content.data + (content.data[0] == '*');
        Span written = path_at(from, in_prose);
        if (span_is(written, "uid://") || (span_is(written, "res://") && !continued))
            continue;
        Usage *usage =
            add(scan, &string, written, in_prose ? REFERENCE_KIND_PATH : kind, SPELLED_WHOLE);
        if (usage->reference.path && !usage_is_dependency(usage) && !in_prose &&
            (continued || is_unfinished(usage->reference.path)))
            usage->kind = REFERENCE_KIND_COMPUTED;
    }
}

static void add_name(const Scan *scan, const Token *token)
{
    size_t line = scan->lines_before + token->line;
    NameUsage *last = map_find(scan->last_lines, token->text);
    if (last && (last->line == line || to_lower(token->text.data[0]) == token->text.data[0]))
        return;
    if (!last) {
        last = ARENA_NEW(scan->scratch, NameUsage);
        last->name = span_copy(scan->arena, token->text);
        map_put(scan->scratch, scan->last_lines, last->name, last);
    }
    last->line = line;
    VEC_PUSH(scan->arena, &scan->usages->names, *last);
}

/* Just after a string. */
static bool name_goes_on(Tokenizer ahead)
{
    Token sign = token_next(&ahead), operand = token_next(&ahead);
    return token_is(&sign, "+") && !span_starts_with(operand.content, "/");
}

/* `const A = "res://a.gd"` with `preload(A)`, which would otherwise count as any file. */
typedef struct {
    /* By name, its index in the paths plus one, or 0 unless it is one plain path. */
    Map paths;
    size_t *current;
} Constants;

static void begin_constant(const Scan *scan, Constants *constants, Span name)
{
    size_t *known = map_find(&constants->paths, name);
    constants->current = known ? NULL : ARENA_NEW(scan->scratch, size_t);
    if (known)
        *known = 0;
    else
        map_store(scan->scratch, &constants->paths, name, constants->current);
}

static void note_preload(const Scan *scan, const Constants *constants, const Token *argument,
                         const Token *next)
{
    const size_t *index = map_find(&constants->paths, argument->text);
    if (!token_is(next, ") ,") || (argument->kind != TOKEN_STRING && !(index && *index)))
        scan->usages->has_computed_preload = true;
    else if (index && *index)
        scan->usages->paths.items[*index - 1].kind = REFERENCE_KIND_PRELOAD;
}

static void scan_code(const Scan *scan, Syntax syntax)
{
    Tokenizer tokenizer = tokenizer_start(scan->text, syntax);
    /* The tokens before this one, the nearest first. */
    Token before[4] = {0};
    Constants constants = {0};
    for (Token token; (token = token_next(&tokenizer)).kind;
         before[3] = before[2], before[2] = before[1], before[1] = before[0], before[0] = token) {
        if (token.kind == TOKEN_NAME && syntax == SYNTAX_GDSCRIPT && !token_is(&before[0], ". $"))
            add_name(scan, &token);
        if (token_is(&before[2], "preload") && token_is(&before[1], "("))
            note_preload(scan, &constants, &before[0], &token);
        if (token_is(&before[0], "const"))
            begin_constant(scan, &constants, token.text);
        else if (token.starts_line)
            constants.current = NULL;
        if (token.kind != TOKEN_STRING)
            continue;
        Token next = token_peek(&tokenizer);
        bool continued = token_is(&next, "+ % .");
        size_t count = scan->usages->paths.count;
        const Token *callee = token_is(&before[0], "(") ? &before[1] : &(Token){0};
        if (token_is(&before[0], "extends"))
            scan_string(scan, token, REFERENCE_KIND_EXTENDS, SPELLED_FROM_HOLDER, false);
        else if (token_is(&before[0], "include") && token_is(&before[1], "#"))
            scan_string(scan, token, REFERENCE_KIND_INCLUDE, SPELLED_FROM_HOLDER, false);
        else if (token_is(callee, "preload") && !continued)
            scan_string(scan, token, REFERENCE_KIND_PRELOAD, SPELLED_FROM_HOLDER, false);
        else if (token_is(callee, "preload @icon"))
            scan_string(scan, token, REFERENCE_KIND_PATH, SPELLED_FROM_HOLDER, continued);
        else if (token_is(callee, "change_scene_to_file load_threaded_request") ||
                 (token_is(callee, "load") &&
                  (!token_is(&before[2], ".") || token_is(&before[3], "ResourceLoader"))))
            scan_string(scan, token, REFERENCE_KIND_LOAD, SPELLED_FROM_ROOT, continued);
        else
            scan_string(scan, token, REFERENCE_KIND_PATH, SPELLED_WHOLE, continued);
        if (scan->usages->paths.count == count)
            continue;
        Usage *last = &scan->usages->paths.items[scan->usages->paths.count - 1];
        last->name_goes_on = name_goes_on(tokenizer);
        if (constants.current && token_is(&before[0], "=") && next.starts_line &&
            last->length == token.content.length)
            *constants.current = scan->usages->paths.count;
    }
}

/* A built-in script or shader. */
static void scan_embedded(const Scan *scan, const Token *string, Syntax syntax)
{
    Span content = string->content;
    char *code = arena_alloc(scan->scratch, content.length + 1);
    size_t *offsets = ARENA_ARRAY(scan->scratch, size_t, content.length + 1), length = 0;
    size_t start = (size_t)(content.data - scan->text.data);
    for (size_t i = 0; i < content.length; i++) {
        offsets[length] = start + i;
        bool escaped = content.data[i] == '\\' && i + 1 < content.length;
        i += escaped;
        code[length++] = (char)(escaped && content.data[i] == 'n'   ? '\n'
                                : escaped && content.data[i] == 't' ? '\t'
                                                                    : content.data[i]);
    }
    offsets[length] = start + content.length;
    Scan inner = *scan;
    inner.text = (Span){code, length};
    inner.offsets = offsets;
    inner.lines_before = string->line - 1;
    scan_code(&inner, syntax);
}

static void scan_external(const Scan *scan, Tokenizer *tokenizer)
{
    Token key = {0}, path = {0}, uid = {0};
    for (Token token; (token = token_next(tokenizer)).kind && !token_is(&token, "]");) {
        if (token.kind == TOKEN_NAME)
            key = token;
        else if (token.kind == TOKEN_STRING && token_is(&key, "path uid"))
            *(token_is(&key, "path") ? &path : &uid) = token;
    }
    size_t count = scan->usages->paths.count;
    if (path.kind)
        scan_string(scan, path, REFERENCE_KIND_RESOURCE, SPELLED_FROM_HOLDER, false);
    if (uid.kind && scan->usages->paths.count > count)
        scan->usages->paths.items[count].reference.uid = span_copy(scan->arena, uid.content);
}

/* An export preset lists paths and patterns with commas between them. */
static void scan_filters(const Scan *scan, const Token *string)
{
    for (Span rest = string->content; rest.length;) {
        Span filter = span_trim(span_take_until(&rest, ','));
        if (!filter.length || strchr("*?", filter.data[0]))
            continue;
        Usage *usage = add(scan, string, filter, REFERENCE_KIND_PATH,
                           span_starts_with(filter, "res://") ? SPELLED_WHOLE : SPELLED_FROM_ROOT);
        if (usage->reference.path && is_unfinished(usage->reference.path))
            usage->kind = REFERENCE_KIND_COMPUTED;
    }
}

static void scan_value(const Scan *scan, const Token *key, const Token *string, Span type,
                       const Token *section)
{
    const char *holder = scan->holder, *name = path_name(holder);
    if (token_is(key, "uid"))
        return;
    if (token_is(key, "source") && span_is(type, "GDScript")) {
        scan->usages->has_built_in_script = true;
        scan_embedded(scan, string, SYNTAX_GDSCRIPT);
    } else if (token_is(key, "code") && span_starts_with(type, "Shader")) {
        scan_embedded(scan, string, SYNTAX_C);
    } else if (token_is(key, "include_filter exclude_filter encryption_include_filters "
                             "encryption_exclude_filters") &&
               text_equal(name, "export_presets.cfg")) {
        scan_filters(scan, string);
    } else if (token_is(key, "\"uri\"") && path_has_extension(holder, "gltf")) {
        scan_string(scan, *string, REFERENCE_KIND_PATH, SPELLED_AS_URI, false);
    } else if ((token_is(key, "script") && text_equal(name, "plugin.cfg")) ||
               (token_is(key, "file") && path_has_extension(holder, "fnt"))) {
        scan_string(scan, *string, REFERENCE_KIND_SETTING, SPELLED_FROM_HOLDER, false);
    } else {
        bool is_setting =
            text_equal(holder, PROJECT_SETTINGS) && token_is(section, ENGINE_SECTIONS);
        scan_string(scan, *string, is_setting ? REFERENCE_KIND_SETTING : REFERENCE_KIND_PATH,
                    SPELLED_WHOLE, false);
    }
}

static void scan_data(const Scan *scan)
{
    Tokenizer tokenizer = tokenizer_start(scan->text, SYNTAX_DATA);
    Token before[2] = {0}, section = {0};
    Span type = {0};
    for (Token token; (token = token_next(&tokenizer)).kind;
         before[1] = before[0], before[0] = token) {
        if (span_is(token.text, "ext_resource") && token_is(&before[0], "["))
            scan_external(scan, &tokenizer);
        if (token.kind == TOKEN_NAME && before[0].starts_line && token_is(&before[0], "["))
            section = token;
        if (token.kind != TOKEN_STRING)
            continue;
        const Token *key = token_is(&before[0], "= :") ? &before[1] : &(Token){0};
        if (token_is(key, "type"))
            type = token.content;
        scan_value(scan, key, &token, type, &section);
    }
}

static void scan_wavefront(const Scan *scan)
{
    Span rest = scan->text;
    for (size_t number = 1; rest.length; number++) {
        Span line = span_trim(span_take_until(&rest, '\n'));
        Span keyword = span_take_until(&line, ' ');
        line = span_trim(line);
        if ((span_is(keyword, "mtllib") || span_starts_with(keyword, "map_")) && line.length &&
            line.data[0] != '-')
            scan_string(scan, (Token){.content = line, .line = number}, REFERENCE_KIND_PATH,
                        SPELLED_FROM_HOLDER, false);
    }
}

Usages usages_scan(Arena *arena, const char *path, Span text)
{
    CLEANUP(arena_free) Arena scratch = {0};
    Usages usages = {0};
    Scan scan = {arena, &scratch, path, &usages, &(Map){0}, text, NULL, 0};
    if (path_has_extension(path, DATA_EXTENSIONS))
        scan_data(&scan);
    else if (path_has_extension(path, WAVEFRONT_EXTENSIONS))
        scan_wavefront(&scan);
    else
        scan_code(&scan, path_has_extension(path, SCRIPT_EXTENSIONS) ? SYNTAX_GDSCRIPT : SYNTAX_C);
    return usages;
}
