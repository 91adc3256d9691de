#include "format/bbcode.h"

static const struct {
    const char *tag;
    const char *text;
} plain_tags[] = {
    {"br", "\n"}, {"lb", "["},   {"rb", "]"}, {"b", ""},          {"i", ""},
    {"u", ""},    {"s", ""},     {"kbd", ""}, {"center", ""},     {"url", ""},
    {"font", ""}, {"color", ""}, {"img", ""}, {"codeblocks", ""},
};

static const char *const link_tags[] = {"method",   "member",     "signal",     "constant",
                                        "enum",     "param",      "annotation", "theme_item",
                                        "operator", "constructor"};

/* What comes before the closing tag, which is taken too. */
static Span take_verbatim(Arena *arena, Span *rest, Span name)
{
    const char *closing = text_format(arena, "[/%.*s]", SPAN_FORMAT(name));
    const char *end = span_find(*rest, closing);
    Span content = span_between(rest->data, end ? end : span_end(*rest));
    *rest = span_from(*rest, content.length + (end ? strlen(closing) : 0));
    return content;
}

/* False if it is not a tag after all. */
static bool add_tag(Buffer *out, Span tag, Span *rest)
{
    Span name = span_from(tag, span_starts_with(tag, "/"));
    name.length = MIN_OF(name.length, strcspn(name.data, " =]"));
    if (span_is(name, "code")) {
        Span code = take_verbatim(out->arena, rest, name);
        buffer_format(out, "`%.*s`", SPAN_FORMAT(code));
        return true;
    }
    if (span_is(name, "codeblock") || span_is(name, "gdscript") || span_is(name, "csharp")) {
        Span code = span_trim(take_verbatim(out->arena, rest, name));
        if (!span_is(name, "csharp"))
            buffer_format(out, "```\n%.*s\n```", SPAN_FORMAT(code));
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(plain_tags); i++) {
        if (span_is(name, plain_tags[i].tag)) {
            buffer_add_text(out, plain_tags[i].text);
            return true;
        }
    }
    for (size_t i = 0; i < COUNT_OF(link_tags) && name.length < tag.length; i++) {
        if (span_is(name, link_tags[i])) {
            Span target = span_from(tag, name.length + 1);
            buffer_format(out, "`%.*s%s`", SPAN_FORMAT(target),
                          span_is(name, "method") ? "()" : "");
            return true;
        }
    }
    bool is_class = tag.length && name.length == tag.length &&
                    (is_word_start(tag.data[0]) || tag.data[0] == '@');
    if (is_class)
        buffer_add(out, tag);
    return is_class;
}

const char *bbcode_to_text(Arena *arena, const char *markup)
{
    Buffer out = {.arena = arena};
    for (Span rest = span_of(markup); rest.length;) {
        char c = rest.data[0];
        rest = span_from(rest, 1);
        Span tag = {rest.data, c == '[' ? strcspn(rest.data, "[]") : 0};
        if (c == '[' && *span_end(tag) == ']') {
            Span after = span_from(rest, tag.length + 1);
            if (add_tag(&out, tag, &after)) {
                rest = after;
                continue;
            }
        }
        /* The reference indents its prose as its XML does. */
        bool at_line_start = !out.length || out.data[out.length - 1] == '\n';
        if (!at_line_start || !is_blank(c))
            buffer_add_char(&out, c);
    }
    return span_copy(arena, span_trim(buffer_span(&out)));
}

const char *bbcode_first_sentence(Arena *arena, const char *text)
{
    const char *end = text;
    for (bool in_code = false; *end && *end != '\n'; end++) {
        in_code ^= *end == '`';
        if (!in_code && end > text && end[-1] == '.' && *end == ' ' && end[1] >= 'A' &&
            end[1] <= 'Z')
            break;
    }
    return span_copy(arena, span_between(text, end));
}
