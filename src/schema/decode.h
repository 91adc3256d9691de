/* The runtime under the generated decoders. */
#pragma once

#include "base/json.h"
#include "schema/checks.h"

typedef enum {
    PATH_KIND_NONE,
    PATH_KIND_PROJECT,
    PATH_KIND_DIRECTORY, /* anywhere on disk */
    PATH_KIND_FILE,
    PATH_KIND_FOLDER,
    PATH_KIND_OUTPUT,      /* a file in the project that need not exist */
    PATH_KIND_ENTRY,       /* a file or a folder */
    PATH_KIND_PLACE,       /* the same, but it need not exist */
    PATH_KIND_DESTINATION, /* a file to be made, anywhere on disk */
} PathKind;

typedef struct {
    size_t min_length;
    size_t max_length; /* 0 for no limit */
    const char *(*check)(const char *text);
    PathKind path_kind;
    const char *extensions;
} StringRule;

/* A decoded path, which the dispatcher confines and replaces with its canonical form. */
typedef struct {
    const char **value;
    PathKind kind;
    const char *extensions;
} PathArgument;

typedef struct {
    Arena *arena;
    /* Accept arguments as clients really send them: snake_case names, null or "" for absent,
     * JSON inside a string, and the keys that some clients add of their own. */
    bool lenient;
    VEC(PathArgument) paths;
    /* After a failure. */
    const char *location;
    const char *problem;
} Decoder;

enum {
    FIELD_REQUIRED = 1,
    FIELD_NULLABLE = 2,
    FIELD_OPAQUE = 4,
    FIELD_TAKES_EMPTY = 8,
};

typedef struct {
    const char *name;
    const char *snake_name;
    int traits;
} FieldRule;

typedef struct {
    const FieldRule *rules;
    size_t count;
    bool closed;
} Shape;

bool decode_boolean(Decoder *in, const Json *json, bool *out);
bool decode_integer(Decoder *in, const Json *json, int64_t min, int64_t max, int64_t *out);
bool decode_number(Decoder *in, const Json *json, double min, double max, double *out);
bool decode_string(Decoder *in, const Json *json, StringRule rule, const char **out);
bool decode_enum(Decoder *in, const Json *json, const char *const *names, size_t count, int *out);
bool decode_opaque(Decoder *in, const Json *json, const Json **out);
/* Checks the kind and the count. May replace the value with the one that its text spells. */
bool decode_container(Decoder *in, const Json **json, JsonKind kind, size_t min, size_t max);
bool decode_distinct(Decoder *in, const Json *array);

/* Sorts an object's members into `fields`, in the shape's order. The masks below index them. */
bool decode_fields(Decoder *in, const Json *json, const Shape *shape, const Json **fields);
bool decode_choice(Decoder *in, const Shape *shape, const Json **fields, uint64_t among,
                   bool required);
bool decode_case(Decoder *in, const Shape *shape, const Json **fields, const char *tag,
                 uint64_t required, uint64_t foreign);

/* These record where a failure lies, innermost step first, and return false. */
bool decode_failed_in_field(Decoder *in, const char *name);
bool decode_failed_in_item(Decoder *in, size_t index);
/* "operations[2].newName: expected …" */
const char *decode_failure(const Decoder *in);
