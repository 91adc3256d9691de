#include "format/document.h"

#include "base/utf8.h"

static Span line_break(const Document *document)
{
    return span_of(document->uses_crlf ? "\r\n" : "\n");
}

static Span concatenate(Arena *arena, Span a, Span b)
{
    Buffer out = {.arena = arena};
    buffer_add(&out, a);
    buffer_add(&out, b);
    return buffer_span(&out);
}

/* Parts that are still neighbours in the source are copied as one. */
typedef struct {
    Buffer *out;
    Span run;
} Renderer;

static void emit(Renderer *renderer, Span part)
{
    if (!part.length)
        return;
    if (renderer->run.length && part.data == span_end(renderer->run)) {
        renderer->run.length += part.length;
        return;
    }
    buffer_add(renderer->out, renderer->run);
    renderer->run = part;
}

static void emit_entry(Renderer *renderer, const Entry *entry)
{
    emit(renderer, entry->lead);
    emit(renderer, entry->head);
    emit(renderer, entry->value);
    emit(renderer, entry->tail);
}

static void emit_section(Renderer *renderer, const Section *section)
{
    emit(renderer, section->lead);
    emit(renderer, section->open);
    VEC_EACH (attribute, &section->attributes)
        emit_entry(renderer, attribute);
    emit(renderer, section->close);
    VEC_EACH (property, &section->properties)
        emit_entry(renderer, property);
}

void section_render(Buffer *out, const Section *section)
{
    Renderer renderer = {.out = out};
    emit_section(&renderer, section);
    buffer_add(out, renderer.run);
}

Span document_render(const Document *document)
{
    Buffer out = {.arena = document->arena};
    buffer_reserve(&out, document->source.length + 4096);
    if (document->has_bom)
        buffer_add_text(&out, UTF8_BOM);
    Renderer renderer = {.out = &out};
    VEC_EACH (section, &document->sections)
        emit_section(&renderer, *section);
    emit(&renderer, document->trailer);
    buffer_add(&out, renderer.run);
    if (document->lacks_final_newline &&
        text_ends_with(buffer_text(&out), line_break(document).data))
        out.length -= line_break(document).length;
    return buffer_span(&out);
}

Section *document_find(const Document *document, const char *tag)
{
    VEC_EACH (section, &document->sections) {
        if (span_is((*section)->tag, tag))
            return *section;
    }
    return NULL;
}

size_t document_position(const Document *document, const Section *section)
{
    size_t position = 0;
    while (position < document->sections.count && document->sections.items[position] != section)
        position++;
    return position;
}

Section *document_new_section(Document *document, const char *tag)
{
    Section *section = ARENA_NEW(document->arena, Section);
    section->open = span_of(text_format(document->arena, "[%s", tag));
    section->tag = span_from(section->open, 1);
    section->close = concatenate(document->arena, span_of("]"), line_break(document));
    if (document->dialect == DIALECT_CONFIG)
        section->close = concatenate(document->arena, section->close, line_break(document));
    return section;
}

Section *document_copy_section(Document *document, const Section *section)
{
    Section *copy = ARENA_NEW(document->arena, Section);
    *copy = (Section){.tag = section->tag, .open = section->open, .close = section->close};
    VEC_EACH (attribute, &section->attributes)
        VEC_PUSH(document->arena, &copy->attributes, *attribute);
    VEC_EACH (property, &section->properties)
        VEC_PUSH(document->arena, &copy->properties, *property);
    return copy;
}

/* Godot sets sections apart with a blank line, except within a list of one-line ones. */
static bool needs_gap(const Section *before, const Section *after)
{
    bool one_line = span_is(after->tag, "ext_resource") || span_is(after->tag, "connection") ||
                    span_is(after->tag, "editable");
    bool at_start = !before->tag.length && !before->properties.count;
    return !at_start && !(one_line && span_equal(before->tag, after->tag));
}

static bool has_comment(Span lead)
{
    return span_trim(lead).length;
}

static void space_out(Document *document, const Section *before, Section *section)
{
    if (!has_comment(section->lead))
        section->lead = needs_gap(before, section) ? line_break(document) : (Span){0};
}

/* Respaces a section that has a new predecessor, unless its spacing suits that one too. */
static void follow(Document *document, const Section *former, const Section *before,
                   Section *section)
{
    if (needs_gap(former, section) != needs_gap(before, section))
        space_out(document, before, section);
}

void document_insert_all(Document *document, size_t position, const Sections *sections)
{
    size_t moved = document->sections.count - position;
    VEC_EACH (section, sections)
        VEC_PUSH(document->arena, &document->sections, NULL);
    Section **items = document->sections.items + position;
    memmove(items + sections->count, items, moved * sizeof(void *));
    for (size_t i = 0; i < sections->count; i++) {
        items[i] = sections->items[i];
        space_out(document, *(items + i - 1), items[i]);
    }
    if (moved)
        follow(document, items[-1], *(items + sections->count - 1), items[sections->count]);
}

void document_insert(Document *document, size_t position, Section *section)
{
    document_insert_all(document, position, &(Sections){&section, 1, 1});
}

Sections document_take_marked(Document *document, bool moving)
{
    Sections taken = {0}, *all = &document->sections;
    Span comments = {0};
    size_t kept = 1;
    const Section *former = all->items[0];
    for (size_t i = 1; i < all->count; i++) {
        Section *section = all->items[i];
        if (section->marked) {
            section->marked = false;
            VEC_PUSH(document->arena, &taken, section);
            if (!moving && has_comment(section->lead))
                comments = concatenate(document->arena, comments, section->lead);
        } else {
            if (former != all->items[kept - 1])
                follow(document, former, all->items[kept - 1], section);
            if (comments.length)
                section->lead = concatenate(document->arena, comments, section->lead);
            comments = (Span){0};
            all->items[kept++] = section;
        }
        former = section;
    }
    all->count = kept;
    if (comments.length)
        document->trailer = concatenate(document->arena, comments, document->trailer);
    return taken;
}

static size_t find_entry(const Entry *entries, size_t count, Span key)
{
    for (size_t i = count; i--;) {
        if (span_equal(entries[i].key, key))
            return i;
    }
    return count;
}

size_t section_find_property(const Section *section, Span key)
{
    return find_entry(section->properties.items, section->properties.count, key);
}

static Span value_of(const Entry *entries, size_t count, const char *key)
{
    size_t index = find_entry(entries, count, span_of(key));
    return index < count ? entries[index].value : (Span){0};
}

Span section_attribute(const Section *section, const char *key)
{
    return section ? value_of(section->attributes.items, section->attributes.count, key)
                   : (Span){0};
}

Span section_property(const Section *section, const char *key)
{
    return section ? value_of(section->properties.items, section->properties.count, key)
                   : (Span){0};
}

const char *section_attribute_string(Arena *arena, const Section *section, const char *key)
{
    Span value = section_attribute(section, key);
    return value.data ? literal_string(arena, value) : NULL;
}

const char *section_property_string(Arena *arena, const Section *section, const char *key)
{
    Span value = section_property(section, key);
    return value.data ? literal_string(arena, value) : NULL;
}

static size_t attribute_rank(Span key)
{
    static const char *const order[] = {
        "name",
        "type",
        "script_class",
        "load_steps",
        "format",
        "uid",
        "path",
        "id",
        "parent",
        "parent_id_path",
        "owner",
        "owner_uid_path",
        "index",
        "unique_id",
        "node_paths",
        "groups",
        "instance_placeholder",
        "instance",
        "signal",
        "from",
        "to",
        "method",
        "flags",
    };
    size_t rank = 0;
    while (rank < COUNT_OF(order) && !span_is(key, order[rank]))
        rank++;
    return rank;
}

void section_set_attribute(Document *document, Section *section, const char *key, const char *value)
{
    size_t count = section->attributes.count;
    size_t index = find_entry(section->attributes.items, count, span_of(key));
    if (index < count && value) {
        section->attributes.items[index].value = span_of(value);
    } else if (index < count) {
        VEC_REMOVE(&section->attributes, index);
    } else if (value) {
        Entry attribute = {
            .key = span_of(key),
            .lead = span_of(" "),
            .head = span_of(text_format(document->arena, "%s=", key)),
            .value = span_of(value),
        };
        size_t rank = attribute_rank(attribute.key);
        while (index && attribute_rank(section->attributes.items[index - 1].key) > rank)
            index--;
        VEC_INSERT(document->arena, &section->attributes, index, attribute);
    }
}

void section_set_attribute_string(Document *document, Section *section, const char *key,
                                  const char *text)
{
    if (!text_equal(section_attribute_string(document->arena, section, key), text))
        section_set_attribute(document, section, key,
                              text ? literal_quote(document->arena, text) : NULL);
}

static const char *spell_key(Arena *arena, const char *key)
{
    for (const char *c = key; *c; c++) {
        if (is_blank(*c) || (unsigned char)*c > '~' || strchr("=\";[]", *c))
            return literal_quote(arena, key);
    }
    return key;
}

void section_set_property(Document *document, Section *section, const char *key, Span value,
                          size_t position)
{
    Arena *arena = document->arena;
    if (document->uses_crlf)
        value = literal_with_crlf(arena, value);
    size_t count = section->properties.count, index = section_find_property(section, span_of(key));
    if (index < count) {
        section->properties.items[index].value = value;
        return;
    }
    const char *equals = document->dialect == DIALECT_CONFIG ? "=" : " = ";
    Entry property = {
        .key = span_of(key),
        .head = span_of(text_format(arena, "%s%s", spell_key(arena, key), equals)),
        .value = value,
        .tail = line_break(document),
    };
    VEC_INSERT(arena, &section->properties, MIN_OF(position, count), property);
}

/* Hands the comments and blank lines above a property to whatever follows it. */
static void pass_on_lead(Document *document, Section *section, size_t index)
{
    Span lead = section->properties.items[index].lead;
    while (lead.length && lead.data[lead.length - 1] != '\n')
        lead.length--;
    bool is_last = index + 1 == section->properties.count;
    if (!lead.length || (is_last && !has_comment(lead)))
        return;
    Span *next = &document->trailer;
    size_t following = is_last ? document_position(document, section) + 1 : 0;
    if (!is_last)
        next = &section->properties.items[index + 1].lead;
    else if (following < document->sections.count)
        next = &document->sections.items[following]->lead;
    *next = concatenate(document->arena, lead, *next);
}

bool section_remove_property(Document *document, Section *section, const char *key)
{
    size_t count = section->properties.count;
    for (size_t i;
         (i = section_find_property(section, span_of(key))) < section->properties.count;) {
        pass_on_lead(document, section, i);
        VEC_REMOVE(&section->properties, i);
    }
    return section->properties.count < count;
}
