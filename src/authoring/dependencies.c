#include "authoring/dependencies.h"

#include "base/map.h"
#include "base/path.h"
#include "format/uid.h"
#include "project/project.h"

typedef struct {
    IndexedFile *file;
    const char *chain;
} Reached;

bool dependencies_refuse_cycle(Call *call, const char *holder, const char *needed)
{
    if (text_equal(holder, needed))
        return call_fail(call, ERR_NOT_ALLOWED,
                         "%s cannot contain itself; have a script load it when the game runs",
                         holder);
    INDEX_SCOPE(index, call);
    Map seen = {0};
    VEC(Reached) queue = {0};
    VEC_PUSH(call->arena, &queue, (Reached){index_find(index, needed), needed});
    for (size_t i = 0; i < queue.count && queue.items[i].file; i++) {
        Reached from = queue.items[i];
        VEC_EACH (reference, &index_references(index, from.file)->list) {
            IndexedFile *file = index_follow(index, *reference);
            if (text_equal(file ? file->path : reference->path, holder))
                return call_fail(call, ERR_NOT_ALLOWED,
                                 "%s would contain itself, through %s; have a script load one of "
                                 "them when the game runs",
                                 holder, from.chain);
            if (file && path_has_extension(file->path, "tscn tres") &&
                map_add(call->arena, &seen, file->path))
                VEC_PUSH(
                    call->arena, &queue,
                    (Reached){file, text_format(call->arena, "%s > %s", from.chain, file->path)});
        }
    }
    return true;
}

StringList dependencies_scenes_using(Call *call, const char *path)
{
    INDEX_SCOPE(index, call);
    IndexedFile *used = index_find(index, path);
    const char *uid = used ? uid_format(call->arena, index_uid(index, used)) : NULL;
    StringList users = {0};
    VEC_EACH (file, index_files(index)) {
        VEC_EACH (reference, &index_references(index, *file)->list) {
            bool names_it =
                text_equal(reference->path, path) || (uid && text_equal(reference->uid, uid));
            if (names_it && path_has_extension((*file)->path, "tscn")) {
                VEC_PUSH(call->arena, &users, text_copy(call->arena, (*file)->path));
                break;
            }
        }
    }
    return users;
}
