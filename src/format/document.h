/* Godot's text files as sections and properties that keep their bytes: what is not edited is
 * written back exactly, comments, spacing and line ends included. */
#pragma once

#include "base/call.h"
#include "format/literal.h"

typedef enum {
    DIALECT_RESOURCE, /* .tscn and .tres: headers with attributes, `key = value` */
    DIALECT_CONFIG,   /* project.godot, .cfg and .import: plain headers, `key=value` */
} Dialect;

/* A property, or an attribute in a header. The four parts follow each other in the file. */
typedef struct {
    Span key;  /* without quotes or escapes */
    Span lead; /* the blank lines and comments before it */
    Span head; /* the key as written, and the equals sign */
    Span value;
    Span tail; /* a property's line end, and any comment before that */
} Entry;

typedef struct {
    VEC(Entry) attributes;
    VEC(Entry) properties;
    Span tag;
    Span lead;
    Span open;  /* "[node" */
    Span close; /* "]" and the rest of the line */
    /* For whoever builds a model on the document. */
    void *owner;
    /* Chosen for document_take_marked. */
    bool marked;
} Section;

typedef VEC(Section *) Sections;

typedef struct {
    Arena *arena;
    const char *name;
    Dialect dialect;
    Span source;
    bool has_bom;
    bool uses_crlf;
    bool lacks_final_newline;
    /* The first has no header, and holds the properties that come before any. */
    Sections sections;
    Span trailer;
} Document;

/* NULL with an error that gives the name and the line. The text must outlive the document. */
Document *document_parse(Call *call, const char *name, Span text, Dialect dialect);
Span document_render(const Document *document);
/* The line that a part of the parsed text is on, or 0 for a part that was added. */
size_t document_line(const Document *document, Span part);

/* The first with that tag, or NULL. */
Section *document_find(const Document *document, const char *tag);
size_t document_position(const Document *document, const Section *section);
Section *document_new_section(Document *document, const char *tag);
/* Not yet in the document, and without comments before it. */
Section *document_copy_section(Document *document, const Section *section);
/* These keep the blank lines between sections as Godot would write them. */
void document_insert(Document *document, size_t position, Section *section);
void document_insert_all(Document *document, size_t position, const Sections *sections);
/* Takes the marked sections out. The comments above them go along only if they are being moved. */
Sections document_take_marked(Document *document, bool moving);

void section_render(Buffer *out, const Section *section);

/* The value as written, with NULL data when absent. Of repeated keys the last counts. */
Span section_attribute(const Section *section, const char *key);
Span section_property(const Section *section, const char *key);
/* NULL when absent or not a string. */
const char *section_attribute_string(Arena *arena, const Section *section, const char *key);
const char *section_property_string(Arena *arena, const Section *section, const char *key);

/* A new attribute goes where Godot would write it. NULL removes it. */
void section_set_attribute(Document *document, Section *section, const char *key,
                           const char *value);
void section_set_attribute_string(Document *document, Section *section, const char *key,
                                  const char *text);
/* The property's index, or the count of properties when it is absent. */
size_t section_find_property(const Section *section, Span key);
/* A new property goes at `position`, or at the end if that is past it. */
void section_set_property(Document *document, Section *section, const char *key, Span value,
                          size_t position);
/* Comments above it stay. False if there was none. */
bool section_remove_property(Document *document, Section *section, const char *key);
