#include "authoring/binary.h"

#include "base/base64.h"
#include "base/path.h"
#include "engine/worker.h"
#include "format/uid.h"
#include "generated/messages.h"

#define COMPRESSED_MAGIC "RSCC"

bool is_binary_path(const char *path)
{
    return path_has_extension(path, "scn res");
}

static const char *extension_for(const char *path, bool text)
{
    if (path_has_extension(path, "scn"))
        return text ? "tscn" : "scn";
    return text ? "tres" : "res";
}

static bool convert(Call *call, Channel *worker, ConvertRequest request, bool to_text, Span *result)
{
    request.to = text_format(call->arena, "%s/converted.%s", worker->folder,
                             extension_for(request.name, to_text));
    return ask_convert(call, worker, &request, &(ConvertReply){0}) &&
           channel_take_file(call, request.to, result);
}

bool binary_to_text(Call *call, const char *path, Span *text)
{
    if (call->read_only)
        return call_fail(call, ERR_READ_ONLY,
                         "%s is binary, and loading it would run project code; unset "
                         "GODOT_READ_ONLY, or save it as text",
                         path);
    Channel *worker = worker_for_project(call, PREPARE_ALL);
    return worker &&
           convert(call, worker, (ConvertRequest){.name = path, .from = path}, true, text);
}

bool binary_from_text(Call *call, const Source *source, const char *uid, Span text, Span *content)
{
    int64_t own_uid = UID_NONE;
    if (!uid && !binary_aware_uid(call, source, &own_uid))
        return false;
    Channel *worker = worker_for_project(call, PREPARE_ALL);
    if (!worker)
        return false;
    const char *name = text_format(call->arena, "edited.%s", extension_for(source->path, true));
    ConvertRequest request = {
        .name = source->path,
        .from = channel_write_file(call, worker, name, text),
        .compress = span_starts_with(source->content, COMPRESSED_MAGIC),
        .uid = uid ? uid : uid_format(call->arena, own_uid),
    };
    return request.from && convert(call, worker, request, false, content);
}

bool binary_aware_uid(Call *call, const Source *source, int64_t *uid)
{
    *uid = uid_in_header(source->content);
    if (!span_starts_with(source->content, COMPRESSED_MAGIC))
        return true;
    Channel *worker = worker_without_project(call);
    InflateReply reply;
    if (!worker ||
        !ask_inflate(call, worker, &(InflateRequest){project_file(call, source->path)}, &reply))
        return false;
    /* The packed part is an ordinary file, less its magic. */
    Span block = {0};
    base64_decode(call->arena, span_of(reply.block), &block);
    Buffer header = {.arena = call->arena};
    buffer_add_text(&header, "RSRC");
    buffer_add(&header, block);
    *uid = uid_in_header(buffer_span(&header));
    return true;
}
