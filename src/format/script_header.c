#include "format/script_header.h"

#include "base/utf8.h"

static bool is_name(char c)
{
    return is_word(c) || (unsigned char)c >= 0x80;
}

static bool is_quote(Span token)
{
    return token.length && (token.data[0] == '"' || token.data[0] == '\'');
}

static size_t quoted_length(Span rest)
{
    bool triple = rest.length >= 3 && rest.data[1] == rest.data[0] && rest.data[2] == rest.data[0];
    Span quote = {rest.data, triple ? 3 : 1};
    for (size_t i = quote.length; i + quote.length <= rest.length; i++) {
        if (rest.data[i] == '\\')
            i++;
        else if (span_equal((Span){rest.data + i, quote.length}, quote))
            return i + quote.length;
    }
    return rest.length;
}

/* A name, an annotation, a string or one other character. Empty at the end. */
static Span next_token(Span *rest)
{
    while (rest->length && (is_blank(rest->data[0]) || strchr("#\\;", rest->data[0]))) {
        if (rest->data[0] == '#')
            span_take_until(rest, '\n');
        else
            *rest = span_from(*rest, 1);
    }
    size_t length = is_quote(*rest) ? quoted_length(*rest) : rest->length > 0;
    if (length && (is_name(rest->data[0]) || rest->data[0] == '@')) {
        while (length < rest->length && is_name(rest->data[length]))
            length++;
    }
    Span token = {rest->data, length};
    *rest = span_from(*rest, length);
    return token;
}

static const char *unquote(Arena *arena, Span token)
{
    return span_copy(arena, (Span){token.data + 1, token.length - MIN_OF(token.length, (size_t)2)});
}

ScriptHeader script_header_read(Arena *arena, Span source)
{
    ScriptHeader header = {0};
    Span rest = utf8_without_bom(source);
    Span annotation = {0}, previous = {0};
    bool abstract_pending = false;

    /* The declarations come before any member, so the first other name ends the header. */
    for (Span token; (token = next_token(&rest)).length; previous = token) {
        bool declares = span_is(token, "class_name") || span_is(token, "extends");
        if (token.data[0] == '@') {
            annotation = token;
            header.is_tool |= span_is(token, "@tool");
            abstract_pending |= span_is(token, "@abstract");
        } else if (span_is(previous, "class_name")) {
            header.class_name = is_name(token.data[0]) ? span_copy(arena, token) : NULL;
        } else if (span_is(previous, "extends") && is_quote(token)) {
            header.base_path = unquote(arena, token);
        } else if (span_is(previous, "extends")) {
            header.base_class = span_copy(arena, token);
        } else if (is_quote(token) && span_is(previous, "(") && span_is(annotation, "@icon")) {
            header.icon = unquote(arena, token);
        } else if (declares) {
            header.is_abstract |= abstract_pending;
        } else if (is_name(token.data[0]) && !span_is(previous, ".")) {
            break;
        }
    }
    return header;
}
