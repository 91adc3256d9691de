#include "annotations/store.h"

#include <stdlib.h>

#include "base/files.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/png_codec.h"
#include "base/utf8.h"

enum {
    MOST_MARKS = 100,
    /* The most marks with the longest texts, every character escaped. */
    RECORD_BYTES = 8 << 20,
    STATUS_BYTES = 1 << 16,
    IMAGE_BYTES = 128 << 20,
    /* Where the width and the height are in a PNG. */
    PNG_SIZE_OFFSET = 16,
    /* A status is written in milliseconds, so a lock that is this old was left by a crash. */
    STALE_LOCK_MS = 3000,
    LOCK_PAUSE_MS = 20,
};

static const double region_slack = 0.000001;

static const char *store_file(Call *call, const char *name)
{
    return path_join(call->arena, project_file(call, "res://" STORE_FOLDER), name);
}

static bool refuse_link(Call *call, const char *path)
{
    return file_link_status(path).kind != FILE_LINK ||
           call_fail(call, ERR_INVALID_PATH,
                     "%s is a link, which the store may not hold; put the real thing in its place",
                     path);
}

static bool check_store(Call *call)
{
    const char *folder = project_file(call, "res://" STORE_FOLDER);
    return refuse_link(call, path_parent(call->arena, folder)) && refuse_link(call, folder);
}

bool store_list(Call *call, StringList *names)
{
    *names = (StringList){0};
    if (!check_store(call))
        return false;
    int error = folder_list(call->arena, project_file(call, "res://" STORE_FOLDER), names);
    return !error || error == UV_ENOENT ||
           call_fail(call, ERR_IO_ERROR, "cannot list " STORE_FOLDER ": %s; check its permissions",
                     uv_strerror(error));
}

bool store_is_capture_id(const char *name)
{
    return strlen(name) == STORE_ID_LENGTH && strspn(name, "0123456789abcdef") == STORE_ID_LENGTH;
}

static bool fail_damaged(Call *call, const char *name, const char *problem)
{
    return call_fail(call, ERR_PARSE_ERROR, STORE_FOLDER "/%s: %s; mend or delete the capture",
                     name, problem);
}

bool store_read_file(Call *call, const char *name, uint64_t most_bytes, Span *content)
{
    const char *path = store_file(call, name);
    if (!refuse_link(call, path))
        return false;
    FileStatus status = file_status(path);
    if (status.kind != FILE_REGULAR)
        return fail_damaged(call, name, "the file is missing");
    if (status.size > most_bytes)
        return fail_damaged(call, name, "the file is larger than any that the addon writes");
    int error = file_read(call->arena, path, content);
    return !error || call_fail(call, ERR_IO_ERROR, "cannot read %s: %s; check its permissions",
                               path, uv_strerror(error));
}

static const Json *parse_object(Call *call, const char *name, Span text)
{
    const char *problem = "expected an object";
    const Json *json = json_parse(call->arena, utf8_without_bom(text), &problem);
    if (json_is(json, JSON_OBJECT))
        return json;
    fail_damaged(call, name, json ? "expected an object" : problem);
    return NULL;
}

static const char *mark_problem(const AnnotationMark *mark)
{
    const MarkRegion *region = &mark->region;
    if (region->x + region->width > 1 + region_slack ||
        region->y + region->height > 1 + region_slack)
        return "a region leaves the image";
    return span_trim(span_of(mark->comment)).length ? NULL : "a comment is blank";
}

static bool read_record(Call *call, Capture *capture)
{
    const char *name = path_join(call->arena, capture->id, "record.json");
    Span text;
    const Json *record =
        store_read_file(call, name, RECORD_BYTES, &text) ? parse_object(call, name, text) : NULL;
    if (!record)
        return false;
    Decoder in = {.arena = call->arena};
    CaptureHead head = {0};
    if (!capture_format_decode(&in, record, &capture->format) ||
        !capture_head_decode(&in, record, &head))
        return fail_damaged(call, name, decode_failure(&in));
    if (!text_equal(head.capture_id, capture->id))
        return fail_damaged(call, name, "captureId is not the folder's name");
    const Json *marks = json_get(record, "annotations");
    if (!json_is(marks, JSON_ARRAY) || !marks->members.count || marks->members.count > MOST_MARKS)
        return fail_damaged(call, name, "expected 1 to 100 annotations");

    VEC_EACH (member, &marks->members) {
        const char *id =
            text_format(call->arena, "%s-%02zu", capture->id, capture->annotations.count);
        Annotation annotation = {.annotation_id = id, .capture_head = head};
        AnnotationMark *mark = &annotation.annotation_mark;
        if (!annotation_mark_decode(&in, member->value, mark))
            return fail_damaged(call, name, decode_failure(&in));
        if (mark_problem(mark))
            return fail_damaged(call, name, mark_problem(mark));
        if (mark->node_path && *mark->node_path)
            annotation.node_provenance = "user-selected";
        VEC_PUSH(call->arena, &capture->annotations, annotation);
    }
    return true;
}

static const char *status_key(Call *call, const Capture *capture, const Annotation *annotation)
{
    return text_format(call->arena, "%td", annotation - capture->annotations.items);
}

static bool read_statuses(Call *call, Capture *capture)
{
    const char *name = path_join(call->arena, capture->id, "status.json");
    Source *source = &capture->statuses;
    *source = (Source){.path = path_join(call->arena, "res://" STORE_FOLDER, name),
                       .exists = file_link_status(store_file(call, name)).kind != FILE_MISSING,
                       .content = span_of("")};
    const Json *statuses = NULL;
    if (source->exists && (!store_read_file(call, name, STATUS_BYTES, &source->content) ||
                           !(statuses = parse_object(call, name, source->content))))
        return false;
    const char *revision = hash_sha256(call->arena, source->content);
    VEC_EACH (annotation, &capture->annotations) {
        const Json *status = json_get(statuses, status_key(call, capture, annotation));
        bool resolved = text_equal(json_text(status), "resolved");
        if (status && !resolved && !text_equal(json_text(status), "open"))
            return fail_damaged(call, name, "a status is neither open nor resolved");
        annotation->status = resolved ? ANNOTATION_STATUS_RESOLVED : ANNOTATION_STATUS_OPEN;
        annotation->revision = revision;
    }
    return true;
}

bool store_read_capture(Call *call, const char *id, Capture *capture)
{
    *capture = (Capture){.id = id};
    return refuse_link(call, store_file(call, id)) && read_record(call, capture) &&
           read_statuses(call, capture);
}

/* From the header, so that no more is decoded than the record allows. */
static bool has_size(Span png, const CaptureFormat *format)
{
    uint64_t size = 0;
    for (size_t i = PNG_SIZE_OFFSET; i < MIN_OF(png.length, PNG_SIZE_OFFSET + sizeof size); i++)
        size = size << 8 | (unsigned char)png.data[i];
    return size == ((uint64_t)format->width << 32 | (uint64_t)format->height);
}

bool store_read_image(Call *call, const Capture *capture, const char *file, Image *image)
{
    const char *name = path_join(call->arena, capture->id, file);
    Span png;
    if (!store_read_file(call, name, IMAGE_BYTES, &png))
        return false;
    const char *problem = has_size(png, &capture->format)
                              ? png_decode(call->arena, png, image)
                              : "it is not a PNG of the size that the record gives";
    return !problem || fail_damaged(call, name, problem);
}

static bool fail_unknown(Call *call, const char *annotation_id)
{
    return call_fail(call, ERR_ANNOTATION_NOT_FOUND,
                     "there is no annotation %s; list_annotations gives their ids", annotation_id);
}

static const char *capture_id_of(Call *call, const char *annotation_id)
{
    return span_copy(call->arena, (Span){annotation_id, STORE_ID_LENGTH});
}

Annotation *store_find(Call *call, const char *annotation_id, Capture *capture)
{
    const char *id = capture_id_of(call, annotation_id);
    if (!check_store(call))
        return NULL;
    bool exists = file_link_status(store_file(call, id)).kind != FILE_MISSING;
    if (exists && !store_read_capture(call, id, capture))
        return NULL;
    size_t index = strtoul(annotation_id + STORE_ID_LENGTH + 1, NULL, 10);
    if (exists && index < capture->annotations.count)
        return &capture->annotations.items[index];
    fail_unknown(call, annotation_id);
    return NULL;
}

static void unlock(void *folder)
{
    folder_remove_if_empty(folder);
}

/* The project's lock keeps our own servers out. This one is the format's, for other programs. */
static bool lock_statuses(Call *call, const char *capture_id)
{
    char *folder = text_format(call->arena, "%s/status.json.lock", store_file(call, capture_id));
    for (uint64_t started = clock_ms();; uv_sleep(LOCK_PAUSE_MS)) {
        FileStatus status = file_link_status(folder);
        if (status.kind != FILE_MISSING &&
            (clock_ms() - started > STALE_LOCK_MS ||
             (file_clock() - status.modified) / 1000000 > STALE_LOCK_MS))
            folder_remove_tree(folder);
        uv_fs_t request;
        int error = uv_fs_mkdir(NULL, &request, folder, 0777, NULL);
        uv_fs_req_cleanup(&request);
        if (!error) {
            call_defer(call, unlock, folder);
            return true;
        }
        if (error != UV_EEXIST)
            return call_fail(call, ERR_IO_ERROR, "cannot make %s: %s; check the permissions",
                             folder, uv_strerror(error));
        if (!call_continue(call, "waiting for another program to write the status"))
            return false;
    }
}

static Span render_statuses(Call *call, const Capture *capture)
{
    Json *statuses = json_object(call->arena);
    VEC_EACH (annotation, &capture->annotations)
        json_put(call->arena, statuses, status_key(call, capture, annotation),
                 json_string(call->arena, annotation_status_names[annotation->status]));
    return span_of(text_format(call->arena, "%s\n", json_serialise(call->arena, statuses)));
}

const Annotation *store_set_status(Call *call, const char *annotation_id, AnnotationStatus status,
                                   const char *revision, const Write *options, Written *written)
{
    Capture capture;
    Annotation *annotation = store_find(call, annotation_id, &capture);
    if (annotation && !options->dry_run)
        annotation =
            lock_statuses(call, capture.id) ? store_find(call, annotation_id, &capture) : NULL;
    if (!annotation)
        return NULL;
    if (!text_equal(annotation->revision, revision)) {
        call_set_error(call, ERR_HASH_MISMATCH,
                       "a mark of this capture has changed status, and the revision is now %s; "
                       "this one is %s, so call again with that revision if need be",
                       annotation->revision, annotation_status_names[annotation->status]);
        return NULL;
    }
    if (annotation->status == status) {
        *written = (Written){.saved = !options->dry_run,
                             .source_hash = source_hash(call, &capture.statuses),
                             .new_hash = revision,
                             .diff = ""};
        return source_expect(call, &capture.statuses, options->expected_hash) ? annotation : NULL;
    }
    annotation->status = status;
    if (!source_save(call, &capture.statuses, render_statuses(call, &capture), NULL, options,
                     written))
        return NULL;
    if (written->saved)
        annotation->revision = written->new_hash;
    return annotation;
}
