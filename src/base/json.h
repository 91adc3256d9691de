/* JSON values as trees in an arena. */
#pragma once

#include "base/text.h"
#include "base/vec.h"

enum {
    JSON_MAX_DEPTH = 64,
    /* Keys included. A value takes some 100 bytes of memory for as little as 2 of text. */
    JSON_MAX_VALUES = 4000000,
};

typedef enum {
    JSON_NULL,
    JSON_BOOL,
    JSON_INTEGER,
    JSON_NUMBER,
    JSON_STRING,
    JSON_ARRAY,
    JSON_OBJECT,
    /* Grammatical, but beyond C or Godot: a NUL, half a surrogate pair, 1e999. `string` says which.
     * Kept as a value, so that the request still gets an answer that names the argument. */
    JSON_UNUSABLE,
    /* Text that is serialised already. Only for writing. */
    JSON_RAW,
} JsonKind;

typedef struct Json Json;

typedef struct {
    const char *key; /* NULL in arrays */
    const Json *value;
} JsonMember;

struct Json {
    JsonKind kind;
    union {
        bool boolean;
        int64_t integer;
        double number;
        const char *string;
        VEC(JsonMember) members;
    };
};

const Json *json_null(void);
const Json *json_bool(bool value);
const Json *json_integer(Arena *arena, int64_t value);
const Json *json_number(Arena *arena, double value);
/* Does not copy the text. NULL gives null. */
const Json *json_string(Arena *arena, const char *text);
const Json *json_raw(Arena *arena, const char *serialised);
const Json *json_strings(Arena *arena, const StringList *list);
Json *json_array(Arena *arena);
Json *json_object(Arena *arena);
void json_push(Arena *arena, Json *array, const Json *value);
/* Appends without looking for the key. */
void json_put(Arena *arena, Json *object, const char *key, const Json *value);

/* These take NULL, or a value of another kind, as "not there". Of repeated keys the last counts. */
bool json_is(const Json *json, JsonKind kind);
const Json *json_get(const Json *object, const char *key);
const char *json_text(const Json *json);

bool json_is_numeric(const Json *json);
double json_as_number(const Json *json);

/* Parses RFC 8259 JSON and nothing more. On failure returns NULL and, if asked, says why. */
const Json *json_parse(Arena *arena, Span text, const char **problem);

/* Compact and always valid: ill-formed UTF-8 becomes U+FFFD, a non-finite number null. */
void json_write(Buffer *out, const Json *json);
const char *json_serialise(Arena *arena, const Json *json);
size_t json_size(const Json *json);
