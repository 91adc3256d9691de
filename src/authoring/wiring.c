#include "authoring/wiring.h"

#include "authoring/blame.h"
#include "authoring/scene_layout.h"
#include "authoring/slice.h"
#include "generated/messages.h"

StringList wiring_groups(SceneNode *node, bool inherited)
{
    StringList groups = {0};
    for (; node; node = inherited ? scene_source(node) : NULL) {
        Arena *arena = node->scene->call->arena;
        Span listed = node->section ? section_attribute(node->section, "groups") : (Span){0};
        StringList own = listed.data ? literal_strings(arena, listed) : (StringList){0};
        VEC_EACH (group, &own) {
            if (!string_list_has(&groups, *group))
                VEC_PUSH(arena, &groups, *group);
        }
    }
    return groups;
}

static void store_groups(SceneNode *node, const StringList *groups)
{
    Document *document = node->scene->file->document;
    const char *list =
        text_format(document->arena, "[%s]", literal_quote_all(document->arena, groups));
    section_set_attribute(document, layout_override(node), "groups", groups->count ? list : NULL);
    layout_drop_empty_override(node);
}

void wiring_add_group(SceneNode *node, const char *group)
{
    StringList all = wiring_groups(node, true), own = wiring_groups(node, false);
    if (string_list_has(&all, group))
        return;
    size_t position = 0;
    while (position < own.count && strcmp(own.items[position], group) < 0)
        position++;
    VEC_INSERT(node->scene->call->arena, &own, position, group);
    store_groups(node, &own);
}

bool wiring_remove_group(SceneNode *node, const char *group)
{
    StringList own = wiring_groups(node, false),
               inherited = wiring_groups(scene_source(node), true);
    if (string_list_has(&inherited, group))
        return call_fail(node->scene->call, ERR_NOT_ALLOWED,
                         "'%s' is put in '%s' by %s; edit that scene instead", scene_path(node),
                         group, node->source->scene->file->source.path);
    for (size_t i = 0; i < own.count; i++) {
        if (text_equal(own.items[i], group)) {
            VEC_REMOVE(&own, i);
            store_groups(node, &own);
        }
    }
    return true;
}

typedef struct {
    SceneNode *sender;
    const char *signal;
    SceneNode *receiver;
    const char *method;
} Connection;

static bool names_node(Scene *scene, const Section *section, const char *key, const SceneNode *node)
{
    const char *path = section_attribute_string(scene->call->arena, section, key);
    return path && scene_resolve(scene->root, path) == node;
}

static Section *find_section(Connection connection)
{
    Scene *scene = connection.sender->scene;
    Arena *arena = scene->call->arena;
    const Sections *sections = &scene->file->document->sections;
    for (size_t i = sections->count; i-- && !span_is(sections->items[i]->tag, "node");) {
        Section *section = sections->items[i];
        if (text_equal(section_attribute_string(arena, section, "signal"), connection.signal) &&
            text_equal(section_attribute_string(arena, section, "method"), connection.method) &&
            names_node(scene, section, "from", connection.sender) &&
            names_node(scene, section, "to", connection.receiver))
            return section;
    }
    return NULL;
}

static bool check(Connection connection, bool check_arguments, CheckConnectionReply *reply)
{
    ResourceFile *file = connection.sender->scene->file;
    SlicePlan plan = slice_plan(connection.sender, DETAIL_SCRIPT);
    slice_include(&plan, connection.receiver, DETAIL_SCRIPT);
    CheckConnectionRequest request = {
        .signal = connection.signal,
        .receiver = scene_path(connection.receiver),
        .method = connection.method,
        .check_arguments = check_arguments,
    };
    if (!slice_write(&plan, "before", &request.slice))
        return false;
    return ask_check_connection(file->call, file->worker, &request, reply) ||
           blame_missing_member(file, strstr(file->call->error, "no signal") ? connection.sender
                                                                             : connection.receiver);
}

bool wiring_connect(SceneNode *sender, const char *signal, SceneNode *receiver, const char *method)
{
    Connection connection = {sender, signal, receiver, method};
    CheckConnectionReply reply;
    if (find_section(connection))
        return true;
    if (!check(connection, true, &reply))
        return false;
    if (reply.inherited)
        return true;
    Document *document = sender->scene->file->document;
    Section *section = document_new_section(document, "connection");
    section_set_attribute_string(document, section, "signal", signal);
    section_set_attribute_string(document, section, "from", scene_path(sender));
    section_set_attribute_string(document, section, "to", scene_path(receiver));
    section_set_attribute_string(document, section, "method", method);
    layout_add_trailing(sender->scene, section);
    layout_make_editable(sender);
    layout_make_editable(receiver);
    return true;
}

bool wiring_disconnect(SceneNode *sender, const char *signal, SceneNode *receiver,
                       const char *method)
{
    Connection connection = {sender, signal, receiver, method};
    ResourceFile *file = sender->scene->file;
    Section *section = find_section(connection);
    if (section) {
        resource_file_discard(file, section);
        document_take_marked(file->document, false);
        return true;
    }
    CheckConnectionReply reply;
    return check(connection, false, &reply) &&
           (!reply.inherited || call_fail(file->call, ERR_NOT_ALLOWED,
                                          "that connection is made by an instanced or inherited "
                                          "scene; edit that scene instead"));
}
