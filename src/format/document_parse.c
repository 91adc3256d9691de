#include "base/utf8.h"
#include "format/document.h"

typedef struct {
    Document *document;
    const char *at;
    const char *end;
    SyntaxFault fault;
    /* Each section's entries gather here, and are then copied at their exact size. */
    VEC(Entry) entries;
} Parser;

static bool fail(Parser *parser, const char *problem)
{
    parser->fault = (SyntaxFault){parser->at, problem};
    return false;
}

static Span take(Parser *parser, const char *until)
{
    Span taken = span_between(parser->at, until);
    parser->at = until;
    return taken;
}

static const char *past_space(const Parser *parser, const char *from)
{
    return literal_skip_space(from, parser->end);
}

static const char *past_word(const Parser *parser, const char *at)
{
    while (at < parser->end && is_word(*at))
        at++;
    return at;
}

/* Through the line's end, if only blanks and a comment come before it. */
static const char *past_line(const Parser *parser, const char *from)
{
    const char *at = from;
    while (at < parser->end && *at != '\n' && is_blank(*at))
        at++;
    if (at == parser->end || (*at != '\n' && *at != ';'))
        return from;
    return (const char *)memchr(at, '\n', (size_t)(parser->end - at)) + 1;
}

static bool parse_value(Parser *parser, Entry *entry, const char *equals)
{
    entry->head = take(parser, past_space(parser, equals + 1));
    const char *past = literal_skip(parser->at, parser->end, &parser->fault);
    if (past)
        entry->value = take(parser, past);
    return past;
}

static Entry *keep_entries(Parser *parser, size_t *count)
{
    *count = parser->entries.count;
    parser->entries.count = 0;
    if (!*count)
        return NULL;
    size_t size = *count * sizeof(Entry);
    return memcpy(arena_alloc_uninitialised(parser->document->arena, size), parser->entries.items,
                  size);
}

static bool parse_attributes(Parser *parser, Section *section)
{
    const char *name = past_space(parser, parser->at + 1);
    section->tag = span_between(name, past_word(parser, name));
    if (!section->tag.length)
        return fail(parser, "expected a section name after '['");
    section->open = take(parser, span_end(section->tag));

    for (const char *next; (next = past_space(parser, parser->at)) < parser->end;) {
        if (*next == ']') {
            section->close = take(parser, past_line(parser, next + 1));
            section->attributes.items = keep_entries(parser, &section->attributes.count);
            return true;
        }
        Entry attribute = {.key = span_between(next, past_word(parser, next))};
        const char *equals = past_space(parser, span_end(attribute.key));
        if (!attribute.key.length || equals == parser->end || *equals != '=')
            break;
        attribute.lead = take(parser, next);
        if (!parse_value(parser, &attribute, equals))
            return false;
        VEC_PUSH(parser->document->arena, &parser->entries, attribute);
    }
    return fail(parser, "expected name=value or ']' in a section header");
}

static bool parse_plain_header(Parser *parser, Section *section)
{
    const char *close = parser->at;
    while (*close != '\n' && (*close != ']' || close[-1] == '\\'))
        close++;
    if (*close != ']')
        return fail(parser, "a section header is not closed");
    section->tag = span_trim(span_between(parser->at + 1, close));
    section->open = take(parser, close);
    section->close = take(parser, past_line(parser, close + 1));
    return true;
}

/* Gives the equals sign. Godot drops the blanks inside a key that has no quotes. */
static const char *parse_key(Parser *parser, Span *key)
{
    Arena *arena = parser->document->arena;
    const char *at = parser->at;
    if (*at == '"') {
        at = literal_skip(at, parser->end, &parser->fault);
        if (!at)
            return NULL;
        *key = span_of(literal_string(arena, span_between(parser->at, at)));
        at = past_space(parser, at);
        return at < parser->end && *at == '=' ? at : NULL;
    }
    while (*at != '=' && *at != '\n' && *at != ';')
        at++;
    *key = span_trim(span_between(parser->at, at));
    if (memchr(key->data, ' ', key->length))
        *key = span_of(text_replace(arena, span_copy(arena, *key), " ", ""));
    return *at == '=' && key->length ? at : NULL;
}

static bool parse_property(Parser *parser, Span lead)
{
    Entry property = {.lead = lead};
    if (*parser->at == '#')
        return fail(parser, "comments start with ';', and Godot reads '#' as part of the next key");
    const char *equals = parse_key(parser, &property.key);
    if (!equals)
        return fail(parser, "expected key = value, a [section] or a comment starting with ';'");
    if (!parse_value(parser, &property, equals))
        return false;
    property.tail = take(parser, past_line(parser, parser->at));
    VEC_PUSH(parser->document->arena, &parser->entries, property);
    return true;
}

static bool is_conflict_marker(Span rest)
{
    return span_starts_with(rest, "<<<<<<<") || span_starts_with(rest, "=======") ||
           span_starts_with(rest, ">>>>>>>");
}

static bool parse_sections(Parser *parser)
{
    Document *document = parser->document;
    Section *section = ARENA_NEW(document->arena, Section);
    for (;;) {
        Span lead = take(parser, past_space(parser, parser->at));
        if (parser->at < parser->end && *parser->at != '[') {
            if (is_conflict_marker(span_between(parser->at, parser->end)))
                return fail(parser, "");
            if (!parse_property(parser, lead))
                return false;
            continue;
        }
        section->properties.items = keep_entries(parser, &section->properties.count);
        VEC_PUSH(document->arena, &document->sections, section);
        if (parser->at == parser->end) {
            document->trailer = lead;
            return true;
        }
        section = ARENA_NEW(document->arena, Section);
        section->lead = lead;
        if (!(document->dialect == DIALECT_RESOURCE ? parse_attributes(parser, section)
                                                    : parse_plain_header(parser, section)))
            return false;
    }
}

static const char *find_foreign_in(const Entry *entries, size_t count)
{
    const char *found = NULL;
    for (size_t i = 0; !found && i < count; i++)
        found = utf8_find_invalid(span_between(entries[i].head.data, span_end(entries[i].value)));
    return found;
}

/* A comment in another encoding does no harm, but Godot would misread a name or a value. */
static const char *find_foreign_bytes(const Document *document)
{
    const char *found = NULL;
    size_t count = utf8_find_invalid(document->source) ? document->sections.count : 0;
    for (size_t i = 0; !found && i < count; i++) {
        const Section *section = document->sections.items[i];
        found = find_foreign_in(section->attributes.items, section->attributes.count);
        found =
            found ? found : find_foreign_in(section->properties.items, section->properties.count);
    }
    return found;
}

static bool report(Call *call, const Document *document, SyntaxFault fault)
{
    size_t line = document_line(document, (Span){fault.at, 0});
    if (is_conflict_marker(span_between(fault.at, span_end(document->source))))
        return call_fail(call, ERR_PARSE_ERROR,
                         "%s:%zu has a merge-conflict marker; resolve the conflict first",
                         document->name, line);
    return call_fail(call, ERR_PARSE_ERROR, "%s:%zu: %s; correct the file", document->name, line,
                     fault.problem);
}

Document *document_parse(Call *call, const char *name, Span text, Dialect dialect)
{
    Document *document = ARENA_NEW(call->arena, Document);
    *document = (Document){.arena = call->arena, .name = name, .dialect = dialect};
    document->has_bom = span_starts_with(text, UTF8_BOM);
    text = utf8_without_bom(text);
    const char *first_break = memchr(text.data, '\n', text.length);
    document->uses_crlf = first_break && first_break > text.data && first_break[-1] == '\r';
    bool ends_lines_in_cr = !first_break && memchr(text.data, '\r', text.length);

    /* With every line ended, the last needs no special care. Rendering drops this again. */
    document->lacks_final_newline = text.length && text.data[text.length - 1] != '\n';
    if (document->lacks_final_newline) {
        Buffer ended = {.arena = call->arena};
        buffer_reserve(&ended, text.length + 2);
        buffer_add(&ended, text);
        buffer_add_text(&ended, document->uses_crlf ? "\r\n" : "\n");
        text = buffer_span(&ended);
    }
    document->source = text;

    Parser parser = {.document = document, .at = text.data, .end = span_end(text)};
    if (ends_lines_in_cr) {
        report(call, document,
               (SyntaxFault){text.data,
                             "lines end in CR alone, which Godot does not take for line ends"});
        return NULL;
    }
    const char *foreign = memchr(text.data, '\0', text.length);
    if (!foreign && parse_sections(&parser) && !(foreign = find_foreign_bytes(document)))
        return document;
    if (foreign)
        parser.fault =
            (SyntaxFault){foreign, "the text is not UTF-8, the only encoding Godot reads"};
    report(call, document, parser.fault);
    return NULL;
}

size_t document_line(const Document *document, Span part)
{
    uintptr_t offset = (uintptr_t)part.data - (uintptr_t)document->source.data;
    if (offset > document->source.length)
        return 0;
    return 1 + span_count((Span){document->source.data, offset}, '\n');
}
