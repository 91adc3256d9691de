#include "format/literal.h"

#include <math.h>
#include <stdlib.h>

#include "base/utf8.h"

typedef struct {
    Arena *arena; /* NULL when only checking */
    const char *at;
    const char *end;
    size_t most_items;
    int depth;
    SyntaxFault fault;
} Scanner;

const char *literal_skip_space(const char *at, const char *end)
{
    while (at < end && (is_blank(*at) || *at == ';')) {
        const char *line_end = *at == ';' ? memchr(at, '\n', (size_t)(end - at)) : at;
        at = line_end ? line_end + 1 : end;
    }
    return at;
}

static char peek(Scanner *scanner)
{
    scanner->at = literal_skip_space(scanner->at, scanner->end);
    return (char)(scanner->at < scanner->end ? *scanner->at : '\0');
}

static bool fail(Scanner *scanner, const char *at, const char *problem)
{
    scanner->fault = (SyntaxFault){at, problem};
    return false;
}

/* From an opening quote to just past the closing one, or NULL. */
static const char *skip_quoted(const char *at, const char *end)
{
    for (const char *quote = at; (quote = memchr(quote + 1, '"', (size_t)(end - quote - 1)));) {
        size_t backslashes = 0;
        while (*(quote - backslashes - 1) == '\\')
            backslashes++;
        if (backslashes % 2 == 0)
            return quote + 1;
    }
    return NULL;
}

static const char *unescape(Arena *arena, Span rest)
{
    static const char escapes[] = "btnfr", meanings[] = "\b\t\n\f\r";
    if (!memchr(rest.data, '\\', rest.length))
        return span_copy(arena, rest);
    Buffer out = {.arena = arena};
    while (rest.length) {
        buffer_add(&out, span_take_until(&rest, '\\'));
        if (!rest.length)
            break;
        char c = rest.data[0];
        rest = span_from(rest, 1);
        const char *escape = c ? strchr(escapes, c) : NULL;
        if (c == 'u' || c == 'U') {
            int32_t code_point = utf8_read_escape(&rest, c == 'u' ? 4 : 6);
            utf8_add(&out, code_point > 0 ? (uint32_t)code_point : 0xFFFD);
        } else {
            buffer_add_char(&out, *(escape ? &meanings[escape - escapes] : &c));
        }
    }
    return buffer_text(&out);
}

static bool scan_string(Scanner *scanner, Literal *out)
{
    out->kind = *scanner->at == '"' ? LITERAL_STRING : LITERAL_STRING_NAME;
    const char *open = scanner->at + (out->kind == LITERAL_STRING_NAME);
    const char *past = open < scanner->end && *open == '"' ? skip_quoted(open, scanner->end) : NULL;
    if (!past)
        return fail(scanner, scanner->at, "a string is not closed");
    if (scanner->arena)
        out->string = unescape(scanner->arena, span_between(open + 1, past - 1));
    scanner->at = past;
    return true;
}

static void scan_number(Scanner *scanner, Literal *out)
{
    const char *start = scanner->at, *at = start + 1;
    out->kind = LITERAL_INT;
    for (; at < scanner->end; at++) {
        bool exponent_sign = (*at == '-' || *at == '+') && to_lower(at[-1]) == 'e';
        if (*at == '.' || to_lower(*at) == 'e' || exponent_sign)
            out->kind = LITERAL_FLOAT;
        else if (!is_digit(*at))
            break;
    }
    scanner->at = at;
    if (scanner->arena) {
        const char *digits = span_copy(scanner->arena, span_between(start, at));
        out->integer = strtoll(digits, NULL, 10);
        out->number = strtod(digits, NULL);
    }
}

static bool scan_value(Scanner *scanner, Literal *out, bool allow_word);

/* `pairs` is true where every other separator must be a colon. */
static bool scan_items(Scanner *scanner, Literal *out, char close, bool pairs, bool allow_words)
{
    const char *open = scanner->at++;
    if (++scanner->depth > LITERAL_MAX_DEPTH)
        return fail(scanner, open, "values are nested too deeply");
    Arena *arena = scanner->arena;
    size_t count = 0;
    /* Without an arena a literal is only written to. Zeroing each would slow parsing by a third. */
    Literal unwanted;
    for (; peek(scanner) != close; count++) {
        if (scanner->at == scanner->end)
            return fail(scanner, open, "a bracket is not closed");
        scanner->arena = count < scanner->most_items ? arena : NULL;
        if (!scan_value(scanner, scanner->arena ? VEC_ADD(arena, &out->items) : &unwanted,
                        allow_words))
            return false;
        char next = peek(scanner);
        bool after_key = pairs && count % 2 == 0;
        if (after_key ? next == ':' : next == ',' || (next == ':' && allow_words))
            scanner->at++;
        else if (after_key || (next != close && next))
            return fail(scanner, scanner->at, after_key ? "expected ':'" : "expected ','");
    }
    if (pairs && count % 2)
        return fail(scanner, scanner->at, "a key has no value");
    if (arena)
        out->omitted = count - out->items.count;
    scanner->arena = arena;
    scanner->depth--;
    scanner->at++;
    return true;
}

static bool scan_call(Scanner *scanner, Literal *out, Span name)
{
    bool typed = *scanner->at == '[';
    if (typed && !scan_items(scanner, &(Literal){0}, ']', false, true))
        return false;
    if (peek(scanner) != '(')
        return fail(scanner, scanner->at, "expected '('");
    out->kind = LITERAL_CALL;
    if (!scan_items(scanner, out, ')', false, span_is(name, "Object")))
        return false;
    if (typed && scanner->arena && out->items.count == 1)
        *out = out->items.items[0];
    return true;
}

static bool scan_word(Scanner *scanner, Literal *out, bool allow_word)
{
    const char *start = scanner->at++;
    while (scanner->at < scanner->end && is_word(*scanner->at))
        scanner->at++;
    Span word = span_between(start, scanner->at);
    if (scanner->arena)
        out->string = span_copy(scanner->arena, word);

    if (*start == '#') {
        out->kind = LITERAL_HEX_COLOR;
    } else if (span_is(word, "true") || span_is(word, "false")) {
        out->kind = LITERAL_BOOL;
        out->integer = *start == 't';
    } else if (span_is(word, "null") || span_is(word, "nil")) {
        out->kind = LITERAL_NULL;
    } else if (span_is(word, "inf") || span_is(word, "nan")) {
        out->kind = LITERAL_FLOAT;
        out->number = *start == 'i' ? INFINITY : NAN;
    } else if (span_is(word, "-inf") || span_is(word, "inf_neg")) {
        out->kind = LITERAL_FLOAT;
        out->number = -INFINITY;
    } else {
        char next = peek(scanner);
        bool collection = span_is(word, "Array") || span_is(word, "Dictionary");
        if (next == '(' || (next == '[' && collection))
            return scan_call(scanner, out, word);
        out->kind = LITERAL_WORD;
        return allow_word || fail(scanner, start, "expected a value; text needs quotes");
    }
    return true;
}

static bool scan_value(Scanner *scanner, Literal *out, bool allow_word)
{
    char c = peek(scanner);
    const char *start = scanner->at;
    bool scanned = true;
    if (c == '"' || c == '&' || c == '@') {
        scanned = scan_string(scanner, out);
    } else if (is_digit(c) || (c == '-' && start + 1 < scanner->end && is_digit(start[1]))) {
        scan_number(scanner, out);
    } else if (c == '[' || c == '{') {
        out->kind = c == '[' ? LITERAL_ARRAY : LITERAL_DICTIONARY;
        scanned = scan_items(scanner, out, c == '[' ? ']' : '}', c == '{', false);
    } else if (is_word_start(c) || c == '-' || c == '#') {
        scanned = scan_word(scanner, out, allow_word);
    } else {
        return fail(scanner, start, "expected a value");
    }
    out->text = span_between(start, scanner->at);
    return scanned;
}

const char *literal_skip(const char *at, const char *end, SyntaxFault *fault)
{
    Scanner scanner = {.at = at, .end = end};
    Literal unwanted;
    if (scan_value(&scanner, &unwanted, false))
        return scanner.at;
    *fault = scanner.fault;
    return NULL;
}

const Literal *literal_parse(Arena *arena, Span text, size_t most_items)
{
    Scanner scanner = {arena, text.data, span_end(text), most_items, 0, {0}};
    Literal *literal = ARENA_NEW(arena, Literal);
    return text.length && scan_value(&scanner, literal, false) && !peek(&scanner) ? literal : NULL;
}

const char *literal_type_name(const Literal *literal)
{
    static const char *const names[LITERAL_CALL + 1] = {
        [LITERAL_NULL] = "Nil",
        [LITERAL_BOOL] = "bool",
        [LITERAL_INT] = "int",
        [LITERAL_FLOAT] = "float",
        [LITERAL_STRING] = "String",
        [LITERAL_STRING_NAME] = "StringName",
        [LITERAL_HEX_COLOR] = "Color",
        [LITERAL_ARRAY] = "Array",
        [LITERAL_DICTIONARY] = "Dictionary",
    };
    if (!literal)
        return NULL;
    return names[literal->kind] ? names[literal->kind] : literal->string;
}

bool literal_is_call(const Literal *literal, const char *name)
{
    return literal && literal->kind == LITERAL_CALL && text_equal(literal->string, name);
}

const Literal *literal_get(const Literal *literal, const char *key)
{
    bool object = literal_is_call(literal, "Object");
    if (!literal || (!object && literal->kind != LITERAL_DICTIONARY))
        return NULL;
    for (size_t i = object; i + 1 < literal->items.count; i += 2) {
        if (text_equal(literal->items.items[i].string, key))
            return &literal->items.items[i + 1];
    }
    return NULL;
}

static const char *string_of(Arena *arena, const Literal *literal)
{
    if (literal_is_call(literal, "NodePath") && literal->items.count == 1)
        literal = &literal->items.items[0];
    if (literal && literal->kind == LITERAL_INT)
        return span_copy(arena, literal->text);
    bool is_text =
        literal && (literal->kind == LITERAL_STRING || literal->kind == LITERAL_STRING_NAME);
    return is_text ? literal->string : NULL;
}

const char *literal_string(Arena *arena, Span text)
{
    if (text.length && text.data[0] == '"' &&
        skip_quoted(text.data, span_end(text)) == span_end(text))
        return unescape(arena, (Span){text.data + 1, text.length - 2});
    return string_of(arena, literal_parse(arena, text, 1));
}

StringList literal_strings(Arena *arena, Span text)
{
    StringList strings = {0};
    const Literal *list = literal_parse(arena, text, SIZE_MAX);
    for (size_t i = 0; list && i < list->items.count; i++) {
        const char *string = string_of(arena, &list->items.items[i]);
        if (string)
            VEC_PUSH(arena, &strings, string);
    }
    return strings;
}

const char *literal_quote(Arena *arena, const char *text)
{
    Buffer out = {.arena = arena};
    buffer_add_char(&out, '"');
    for (; *text; text++) {
        if (*text == '"' || *text == '\\')
            buffer_add_char(&out, '\\');
        buffer_add_char(&out, *text);
    }
    buffer_add_char(&out, '"');
    return buffer_text(&out);
}

const char *literal_quote_all(Arena *arena, const StringList *texts)
{
    StringList quoted = {0};
    VEC_EACH (text, texts)
        VEC_PUSH(arena, &quoted, literal_quote(arena, *text));
    return string_list_join(arena, &quoted, ", ");
}

/* Past the string, comment, word or other byte at `at`. */
static const char *skip_token(const char *at, const char *end)
{
    if (*at == '"') {
        const char *past = skip_quoted(at, end);
        return past ? past : end;
    }
    if (*at == ';')
        return literal_skip_space(at, end);
    if (!is_word(*at++))
        return at;
    while (at < end && is_word(*at))
        at++;
    return at;
}

LiteralMentions literal_mentions(Arena *arena, Span text, const char *name)
{
    LiteralMentions mentions = {0};
    if (!span_find(text, name))
        return mentions;
    for (const char *at = text.data, *end = span_end(text), *next; at < end; at = next) {
        next = skip_token(at, end);
        Scanner scanner = {arena, at, end, 1, 0, {0}};
        Literal call = {0};
        if (!span_is(span_between(at, next), name) || !scan_value(&scanner, &call, false))
            continue;
        const char *argument = call.items.count ? string_of(arena, call.items.items) : NULL;
        if (argument)
            VEC_PUSH(arena, &mentions, (LiteralMention){call.text, argument});
        next = scanner.at;
    }
    return mentions;
}

Span literal_rewrite(Arena *arena, Span text, const char *name, const LiteralMentions *mentions)
{
    if (!mentions->count)
        return text;
    Buffer out = {.arena = arena};
    const char *at = text.data;
    VEC_EACH (mention, mentions) {
        buffer_add(&out, span_between(at, mention->text.data));
        buffer_format(&out, "%s(%s)", name, literal_quote(arena, mention->argument));
        at = span_end(mention->text);
    }
    buffer_add(&out, span_between(at, span_end(text)));
    return buffer_span(&out);
}

Span literal_with_crlf(Arena *arena, Span text)
{
    Buffer out = {.arena = arena};
    for (const char *at = text.data, *end = span_end(text); at < end;) {
        const char *line_break = *at == '"' ? "\\n" : "\r\n";
        for (const char *next = skip_token(at, end); at < next; at++) {
            bool bare = *at == '\n' && (at == text.data || at[-1] != '\r');
            buffer_add(&out, bare ? span_of(line_break) : (Span){at, 1});
        }
    }
    return buffer_span(&out);
}
