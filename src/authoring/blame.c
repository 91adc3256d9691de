#include "authoring/blame.h"

#include "generated/messages.h"

static const char *broken_script(ResourceFile *file, SceneNode *node)
{
    const SceneNode *holder = node ? scene_property_holder(node, "script") : NULL;
    const ResourceFile *holder_file = holder ? holder->scene->file : file;
    const Section *section = holder ? holder->section : document_find(file->document, "resource");
    const Section *listed =
        resource_file_referent(holder_file, section_property(section, "script"));
    if (!listed || !span_is(listed->tag, "ext_resource"))
        return NULL;
    ScriptToDescribe script = {.path = resource_file_external_path(holder_file, listed)};
    DescribeExportsReply reply;
    bool answered = ask_describe_exports(file->call, file->worker,
                                         &(DescribeExportsRequest){{&script, 1, 1}}, &reply);
    return answered && !reply.scripts.items[0].loads ? script.path : NULL;
}

bool blame_missing_member(ResourceFile *file, SceneNode *node)
{
    Call *call = file->call;
    ErrorCode code = call->error_code;
    if (code != ERR_PROPERTY_NOT_FOUND && code != ERR_MEMBER_NOT_FOUND)
        return false;
    const char *error = call->error;
    int problem_length = (int)strcspn(error, ";");
    const char *script = broken_script(file, node);
    if (script)
        return call_fail(
            call, ERR_BROKEN_DEPENDENCY,
            "%.*s while %s does not load; mend that first, or for C# use a .NET build of Godot%s",
            problem_length, error, script, channel_describe_errors(call, file->worker, script, 0));

    const char *type = node ? scene_node_type(node) : "";
    if (*type && !ask_resolve_class(call, file->worker, &(ResolveClassRequest){type, "Node"},
                                    &(ResolveClassReply){0}))
        return call_fail(call, ERR_BROKEN_DEPENDENCY,
                         "'%s' is a %s, which this Godot does not have; install or build the "
                         "extension that adds it",
                         scene_path(node), type);
    return call_fail(call, code, "%s", error);
}
