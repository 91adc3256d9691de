#include "annotations/presence.h"

#include <inttypes.h>

#include "annotations/store.h"
#include "base/files.h"

enum {
    FILE_BYTES = 4096,
    FRESH_SECONDS = 15,
    CLOCK_SLACK_SECONDS = 5,
};

static bool read_fresh(Call *call, const char *name, Presence *presence)
{
    Span text;
    if (!store_read_file(call, name, FILE_BYTES, &text)) {
        call_recover(call);
        return false;
    }
    const Json *json = json_parse(call->arena, text, NULL);
    if (!json || !presence_decode(&(Decoder){.arena = call->arena}, json, presence))
        return false;
    double age = (double)file_clock() / 1e9 - presence->updated_at;
    return age >= -CLOCK_SLACK_SECONDS && age < FRESH_SECONDS &&
           text_equal(name, text_format(call->arena, "%s-%" PRId64 ".json",
                                        presence_kind_names[presence->kind], presence->pid));
}

bool presence_list(Call *call, PresenceList *presences)
{
    StringList names;
    if (!store_list(call, &names))
        return false;
    VEC_EACH (name, &names) {
        Presence presence = {0};
        if (text_ends_with(*name, ".json") && read_fresh(call, *name, &presence))
            VEC_PUSH(call->arena, presences, presence);
    }
    return true;
}

bool presence_has_editor(const PresenceList *presences, const char *version)
{
    VEC_EACH (presence, presences) {
        if (presence->kind == PRESENCE_KIND_EDITOR && text_equal(presence->version, version))
            return true;
    }
    return false;
}
