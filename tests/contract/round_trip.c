/* Parses each file that is named, and fails unless it is written back byte for byte and each of
 * its values can be read. */
#include "base/files.h"
#include "base/path.h"
#include "format/constructors.h"
#include "format/document.h"

static const char *check(Call *call, const char *path)
{
    Span text;
    if (file_read(call->arena, path, &text) != 0)
        return "unreadable";
    Dialect dialect = path_has_extension(path, "tscn tres") ? DIALECT_RESOURCE : DIALECT_CONFIG;
    const Document *document = document_parse(call, path, text, dialect);
    if (!document)
        return call->error;
    VEC_EACH (section, &document->sections) {
        VEC_EACH (property, &(*section)->properties) {
            const Literal *literal = literal_parse(call->arena, property->value, SIZE_MAX);
            if (!literal || constructors_find_invalid(literal))
                return span_copy(call->arena, property->key);
        }
    }
    return span_equal(document_render(document), text) ? NULL : "written back differently";
}

int main(int count, char **paths)
{
    int failures = 0;
    for (int i = 1; i < count; i++) {
        CLEANUP(arena_free) Arena arena = {0};
        const char *problem = check(&(Call){.arena = &arena}, paths[i]);
        if (problem)
            printf("%s: %s\n", paths[i], problem);
        failures += problem != NULL;
    }
    printf("%d of %d\n", count - 1 - failures, count - 1);
    return failures > 0;
}
