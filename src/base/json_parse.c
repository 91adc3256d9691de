/* jsmn finds the tokens. It is lax about what lies between and inside them, so we check that. */
#include <errno.h>
#include <math.h>
#include <stdlib.h>

#define JSMN_STATIC
#define JSMN_STRICT
#define JSMN_PARENT_LINKS
#include <jsmn.h>

#include "base/json.h"
#include "base/utf8.h"

typedef struct {
    Arena *arena;
    const char *text;
    const char *at;
    const jsmntok_t *token;
    const jsmntok_t *tokens_end;
} Walk;

/* jsmn takes quadratic time on deep nesting, so depth is checked first. */
static bool is_too_deep(Span text)
{
    int depth = 0;
    bool in_string = false;
    for (size_t i = 0; i < text.length && depth <= JSON_MAX_DEPTH; i++) {
        char c = text.data[i];
        if (in_string && c == '\\')
            i++;
        else if (c == '"')
            in_string = !in_string;
        else if (!in_string)
            depth += (c == '[' || c == '{') - (depth > 0 && (c == ']' || c == '}'));
    }
    return depth > JSON_MAX_DEPTH;
}

static void skip_space(Walk *walk)
{
    walk->at += strspn(walk->at, " \t\r\n");
}

static bool take_mark(Walk *walk, char punctuation)
{
    skip_space(walk);
    if (*walk->at != punctuation)
        return false;
    walk->at++;
    return true;
}

static const Json *unusable(Walk *walk, const char *reason)
{
    Json *json = ARENA_NEW(walk->arena, Json);
    *json = (Json){.kind = JSON_UNUSABLE, .string = reason};
    return json;
}

static const Json *read_string(Walk *walk, Span rest)
{
    static const char escapes[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    const char *flaw = NULL;
    char *room = arena_alloc_uninitialised(walk->arena, rest.length + 1);
    Buffer out = {walk->arena, room, 0, rest.length + 1};

    while (rest.length) {
        char c = rest.data[0];
        if ((unsigned char)c < ' ')
            return NULL;
        if (c != '\\') {
            out.data[out.length++] = c;
            rest = span_from(rest, 1);
            continue;
        }
        const char *escape = strchr(escapes, rest.data[1]);
        rest = span_from(rest, 2);
        int32_t code_point = escape ? meanings[escape - escapes] : utf8_read_escape(&rest, 4);
        if (code_point > 0)
            utf8_add(&out, (uint32_t)code_point);
        else
            flaw = code_point ? "text with half a surrogate pair" : "text with a NUL character";
    }
    return flaw ? unusable(walk, flaw) : json_string(walk->arena, buffer_text(&out));
}

static bool skip_digits(const char **at)
{
    const char *start = *at;
    while (is_digit(**at))
        (*at)++;
    return *at > start;
}

static const Json *read_number(Walk *walk, Span text)
{
    const char *at = text.data + (text.data[0] == '-');
    if (*at == '0')
        at++;
    else if (!skip_digits(&at))
        return NULL;
    bool whole = at == span_end(text);
    if (*at == '.') {
        at++;
        if (!skip_digits(&at))
            return NULL;
    }
    if (*at == 'e' || *at == 'E') {
        at += 1 + (at[1] == '+' || at[1] == '-');
        if (!skip_digits(&at))
            return NULL;
    }
    if (at != span_end(text))
        return NULL;
    if (whole) {
        errno = 0;
        int64_t integer = strtoll(text.data, NULL, 10);
        if (!errno)
            return json_integer(walk->arena, integer);
    }
    double number = strtod(text.data, NULL);
    return isfinite(number) ? json_number(walk->arena, number)
                            : unusable(walk, "a number too large to hold");
}

static const Json *read_primitive(Walk *walk, Span text)
{
    if (span_is(text, "null"))
        return json_null();
    if (span_is(text, "true") || span_is(text, "false"))
        return json_bool(text.data[0] == 't');
    return read_number(walk, text);
}

static const Json *read_value(Walk *walk);

static const Json *read_container(Walk *walk, bool is_object)
{
    char close = is_object ? '}' : ']';
    Json *container = is_object ? json_object(walk->arena) : json_array(walk->arena);
    const Json *bad_key = NULL;

    walk->at++;
    if (take_mark(walk, close))
        return container;
    do {
        const Json *key = is_object ? read_value(walk) : NULL;
        if (json_is(key, JSON_UNUSABLE) && walk->at[-1] == '"')
            bad_key = key;
        else if (is_object && !json_is(key, JSON_STRING))
            return NULL;
        const Json *value = !is_object || take_mark(walk, ':') ? read_value(walk) : NULL;
        if (!value)
            return NULL;
        json_put(walk->arena, container, json_text(key), value);
    } while (take_mark(walk, ','));
    if (!take_mark(walk, close))
        return NULL;
    return bad_key ? bad_key : container;
}

static const Json *read_value(Walk *walk)
{
    skip_space(walk);
    if (walk->token == walk->tokens_end)
        return NULL;
    const jsmntok_t *token = walk->token++;
    bool quoted = token->type == JSMN_STRING;
    if (walk->at + quoted != walk->text + token->start)
        return NULL;
    if (token->type == JSMN_OBJECT || token->type == JSMN_ARRAY)
        return read_container(walk, token->type == JSMN_OBJECT);

    Span content = span_between(walk->text + token->start, walk->text + token->end);
    const Json *value = quoted ? read_string(walk, content) : read_primitive(walk, content);
    if (value)
        walk->at = span_end(content) + quoted;
    return value;
}

static const Json *parse(Arena *arena, Span text, const char **problem)
{
    if (utf8_find_invalid(text)) {
        *problem = "the text is not valid UTF-8";
        return NULL;
    }
    if (is_too_deep(text)) {
        *problem = text_format(arena, "nesting is deeper than %d levels", JSON_MAX_DEPTH);
        return NULL;
    }
    CLEANUP(arena_free) Arena scratch = {0};
    /* In strict mode a bare number or keyword needs something after it. */
    Buffer source = {.arena = &scratch};
    buffer_reserve(&source, text.length + 1);
    buffer_add(&source, text);
    buffer_add_char(&source, '\n');

    /* Each token but the first follows one of these. */
    size_t most = 1 + span_count(text, ',') + span_count(text, ':') + span_count(text, '[') +
                  span_count(text, '{');
    most = MIN_OF(most, (size_t)JSON_MAX_VALUES);
    jsmntok_t *tokens = arena_alloc_uninitialised(&scratch, most * sizeof *tokens);
    jsmn_parser parser;
    jsmn_init(&parser);
    int count = jsmn_parse(&parser, buffer_text(&source), source.length, tokens, (unsigned)most);
    if (count == JSMN_ERROR_NOMEM && most == JSON_MAX_VALUES) {
        *problem = text_format(arena, "there are more than %d values", JSON_MAX_VALUES);
        return NULL;
    }

    Walk walk = {arena, source.data, source.data, tokens, tokens + MAX_OF(count, 0)};
    const Json *json = read_value(&walk);
    skip_space(&walk);
    if (json && walk.at == source.data + source.length)
        return json;
    size_t offset = count < 0 ? parser.pos : (size_t)(walk.at - source.data);
    size_t line = 1;
    for (size_t i = 0; i < MIN_OF(offset, text.length); i++)
        line += text.data[i] == '\n';
    *problem = offset >= text.length
                   ? "the JSON ends too early"
                   : text_format(arena, "invalid JSON at byte %zu, on line %zu", offset, line);
    return NULL;
}

const Json *json_parse(Arena *arena, Span text, const char **problem)
{
    const char *ignored;
    return parse(arena, text, problem ? problem : &ignored);
}
