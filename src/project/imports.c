#include "project/imports.h"

#include "base/hash.h"
#include "base/path.h"
#include "format/document.h"
#include "project/source.h"

/* Not csv: most are data, which an import would turn into translation files. */
#define IMPORTED_EXTENSIONS                                                                     \
    "png jpg jpeg webp svg bmp tga exr hdr wav ogg mp3 ttf otf ttc otc woff woff2 pfb pfm fnt " \
    "obj gltf glb dae fbx blend escn glsl"

typedef struct {
    Call *call;
    Index *index;
    const char *data_folder; /* on disk */
    FileStatus imported_folder;
    bool has_editor_record;
    Span editor_record;
} Survey;

static Span read_or_empty(Arena *arena, const char *disk_path)
{
    Span content = span_of("");
    file_read(arena, disk_path, &content);
    return content;
}

static bool digest_is_in(Survey *survey, const IndexedFile *file, Span record)
{
    CLEANUP(arena_free) Arena scratch = {0};
    Span content = read_or_empty(&scratch, project_file(survey->call, file->path));
    return span_find(record, hash_md5(&scratch, content));
}

/* The editor's list of files, which has the digest of each .import as it was last imported. */
static Span editor_record(Survey *survey)
{
    if (survey->has_editor_record)
        return survey->editor_record;
    Arena *arena = survey->call->arena;
    const char *folder = path_join(arena, survey->data_folder, "editor");
    Buffer all = {.arena = arena};
    StringList names;
    folder_list(arena, folder, &names);
    VEC_EACH (name, &names) {
        if (text_starts_with(*name, "filesystem_cache"))
            buffer_add(&all, read_or_empty(arena, path_join(arena, folder, *name)));
    }
    survey->has_editor_record = true;
    return survey->editor_record = buffer_span(&all);
}

static Document *read_sidecar(Call *call, const char *path, Source *source)
{
    Document *document = source_read(call, path, source)
                             ? document_parse(call, path, source->content, DIALECT_CONFIG)
                             : NULL;
    if (!document)
        call_recover(call);
    return document;
}

static bool lacks_products(Call *call, const Document *sidecar)
{
    Span listed = section_property(document_find(sidecar, "deps"), "dest_files");
    StringList products = literal_strings(call->arena, listed);
    VEC_EACH (product, &products) {
        if (text_starts_with(*product, "res://") && !file_exists(project_file(call, *product)))
            return true;
    }
    return false;
}

static bool is_pending(Survey *survey, const IndexedFile *file, const IndexedFile *sidecar)
{
    Call *call = survey->call;
    Source source;
    const Document *document = read_sidecar(call, sidecar->path, &source);
    const Section *remap = document ? document_find(document, "remap") : NULL;
    const char *importer = section_property_string(call->arena, remap, "importer");
    if (!importer || text_equal(importer, "keep") || text_equal(importer, "skip"))
        return false;
    if (span_is(section_property(remap, "valid"), "false"))
        return file->status.changed > sidecar->status.changed;

    const char *receipt_path =
        text_format(call->arena, "%s/imported/%s-%s.md5", survey->data_folder,
                    path_name(file->path), hash_md5(call->arena, span_of(file->path)));
    FileStatus receipt = file_status(receipt_path);
    if (receipt.kind == FILE_MISSING || lacks_products(call, document))
        return true;
    /* Copying a project or switching branches makes files newer without changing them. */
    if (file->status.changed >= receipt.modified &&
        !digest_is_in(survey, file, read_or_empty(call->arena, receipt_path)))
        return true;
    return sidecar->status.changed > receipt.modified &&
           !digest_is_in(survey, sidecar, editor_record(survey));
}

static StringList survey_all(Call *call, Index *index, const char *data_folder, bool give_up)
{
    Survey survey = {call, index, project_file(call, data_folder), {0}, false, {0}};
    survey.imported_folder = file_status(path_join(call->arena, survey.data_folder, "imported"));
    StringList pending = {0};
    VEC_EACH (entry, index_files(index)) {
        IndexedFile *file = *entry;
        if (path_has_extension(file->path, "gd tscn tres uid import"))
            continue;
        IndexedFile *sidecar = index_find(index, text_format(call->arena, "%s.import", file->path));
        uint64_t stamp = file_stamp(1, &survey.imported_folder);
        if (sidecar)
            stamp = file_stamp(stamp, &sidecar->status);
        if (file->import_stamp == stamp)
            continue;
        if (!give_up && (sidecar ? is_pending(&survey, file, sidecar)
                                 : path_has_extension(file->path, IMPORTED_EXTENSIONS)))
            VEC_PUSH(call->arena, &pending, text_copy(call->arena, file->path));
        else
            file->import_stamp = stamp;
    }
    return pending;
}

StringList imports_pending(Call *call, Index *index, const char *data_folder)
{
    return survey_all(call, index, data_folder, false);
}

void imports_give_up(Call *call, Index *index, const char *data_folder)
{
    survey_all(call, index, data_folder, true);
}

bool imports_allow_retry(Call *call, const char *path)
{
    Source source;
    Document *document = read_sidecar(call, text_format(call->arena, "%s.import", path), &source);
    Section *remap = document ? document_find(document, "remap") : NULL;
    return !remap || !section_remove_property(document, remap, "valid") ||
           source_replace(call, &source, document_render(document));
}
