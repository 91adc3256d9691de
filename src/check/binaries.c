#include "check/binaries.h"

#include "base/path.h"
#include "engine/worker.h"
#include "format/uid.h"
#include "generated/messages.h"

typedef struct {
    const char *path;
    uint64_t version;
} Unread;

typedef VEC(Unread) UnreadList;

static UnreadList find_unread(Call *call)
{
    INDEX_SCOPE(index, call);
    UnreadList list = {0};
    VEC_EACH (file, index_files(index)) {
        if (!(*file)->usages && path_has_extension((*file)->path, BINARY_RESOURCE_EXTENSIONS))
            VEC_PUSH(call->arena, &list,
                     (Unread){text_copy(call->arena, (*file)->path), (*file)->version});
    }
    return list;
}

static const Usages *usages_of(IndexedFile *file, const BinaryHeader *header)
{
    Arena *arena = &file->arena;
    Usages *usages = ARENA_NEW(arena, Usages);
    usages->unreadable = !header->readable;
    VEC_EACH (external, &header->externals) {
        FileReference reference = {text_copy(arena, path_rebase(arena, file->path, external->path)),
                                   text_copy(arena, external->uid)};
        VEC_PUSH(arena, &usages->paths, (Usage){REFERENCE_KIND_RESOURCE, reference});
    }
    return usages;
}

bool binaries_survey(Call *call)
{
    UnreadList unread = find_unread(call);
    if (!unread.count)
        return true;
    ReadBinariesRequest request = {0};
    VEC_EACH (file, &unread)
        VEC_PUSH(call->arena, &request.files, project_file(call, file->path));
    Channel *worker = worker_without_project(call);
    ReadBinariesReply reply;
    if (!worker || !ask_read_binaries(call, worker, &request, &reply))
        return call_fail_within(call, "reading binary resources such as %s", unread.items[0].path);

    /* All are found first, because each new UID makes the index sort its files again. */
    INDEX_SCOPE(index, call);
    IndexedFile **files = ARENA_ARRAY(call->arena, IndexedFile *, unread.count);
    for (size_t i = 0; i < unread.count; i++)
        files[i] = index_find(index, unread.items[i].path);
    for (size_t i = 0; i < MIN_OF(unread.count, reply.files.count); i++) {
        if (!files[i] || files[i]->version != unread.items[i].version)
            continue;
        files[i]->usages = usages_of(files[i], &reply.files.items[i]);
        index_learn_uid(index, files[i], uid_parse(reply.files.items[i].uid));
    }
    return true;
}

bool binaries_repath(Call *call, const char *path, const StringList *paths, Span *content)
{
    Channel *worker = worker_without_project(call);
    if (!worker)
        return false;
    RepathBinaryRequest request = {.from = project_file(call, path),
                                   .to = path_join(call->arena, worker->folder, "repathed"),
                                   .paths = *paths};
    return ask_repath_binary(call, worker, &request, &(RepathBinaryReply){0}) &&
           channel_take_file(call, request.to, content);
}
