#include "annotations/addon.h"

#include <stdlib.h>

#include "base/files.h"
#include "base/hash.h"
#include "base/json.h"
#include "base/path.h"
#include "engine/scratch.h"
#include "format/document.h"

#define MANIFEST "manifest.json"
/* Beside the addon, to be on its file system, and hidden from the editor. */
#define NEW_FOLDER "res://addons/.godot_mcp_annotations.new"
#define OLD_FOLDER "res://addons/.godot_mcp_annotations.old"

typedef struct {
    const char *name;
    const char *text;
} AddonFile;

typedef VEC(AddonFile) AddonFiles;

static bool is_bundled(const char *path)
{
    return text_starts_with(path, "addon/") || text_equal(path, "common/reply.gd") ||
           (text_starts_with(path, "editor/") && !text_equal(path, "editor/main.gd"));
}

/* A manifest takes only flat names, so the scripts lose their folders. */
static AddonFiles bundle(Arena *arena)
{
    AddonFiles files = {0};
    for (const EmbeddedScript *script = embedded_scripts; script->path; script++) {
        if (!is_bundled(script->path))
            continue;
        const char *text =
            text_replace(arena, script->source, "preload(\"../editor/", "preload(\"");
        text = text_replace(arena, text, "preload(\"../common/", "preload(\"");
        VEC_PUSH(arena, &files, (AddonFile){path_name(script->path), text});
    }
    return files;
}

const char *addon_bundled_version(Call *call)
{
    const EmbeddedScript *script = embedded_scripts;
    while (!text_equal(script->path, "addon/plugin.cfg"))
        script++;
    const Document *plugin =
        document_parse(call, script->path, span_of(script->source), DIALECT_CONFIG);
    return section_property_string(call->arena, document_find(plugin, "plugin"), "version");
}

static const Json *make_manifest(Call *call, const AddonFiles *files)
{
    Arena *arena = call->arena;
    Json *hashes = json_object(arena), *manifest = json_object(arena);
    VEC_EACH (file, files)
        json_put(arena, hashes, file->name,
                 json_string(arena, hash_sha256(arena, span_of(file->text))));
    json_put(arena, manifest, "version", json_string(arena, addon_bundled_version(call)));
    json_put(arena, manifest, "schemaVersion", json_integer(arena, 1));
    json_put(arena, manifest, "files", hashes);
    return manifest;
}

static bool fail_foreign(Call *call, const char *name, const char *problem)
{
    return call_fail(call, ERR_NOT_ALLOWED,
                     ADDON_FOLDER "/%s %s, so the addon is not ours to change; keep what you need "
                                  "of that folder elsewhere, delete it, and call again",
                     name, problem);
}

static bool read_own(Call *call, const char *name, Span *content)
{
    const char *path = path_join(call->arena, project_file(call, ADDON_FOLDER), name);
    FileKind kind = file_link_status(path).kind;
    if (kind != FILE_REGULAR)
        return fail_foreign(call, name,
                            kind == FILE_MISSING ? "is missing" : "is not a plain file");
    return file_read(call->arena, path, content) == 0 || fail_foreign(call, name, "is unreadable");
}

static bool check_file(Call *call, const char *name, const char *hash)
{
    Span content;
    if (strpbrk(name, "/\\:"))
        return fail_foreign(call, MANIFEST, "lists a file in another folder");
    if (!read_own(call, name, &content))
        return false;
    /* Git may have changed the line ends. */
    Span with_lf = span_of(text_replace(call->arena, content.data, "\r\n", "\n"));
    return text_equal(hash, hash_sha256(call->arena, content)) ||
           (text_equal(hash, hash_sha256(call->arena, with_lf)) &&
            strlen(content.data) == content.length) ||
           fail_foreign(call, name, "has been modified");
}

static bool check_extras(Call *call, const Json *hashes)
{
    /* A file manager leaves the last two in a folder that it has merely shown. */
    static const char *const harmless[] = {MANIFEST, ".DS_Store", "Thumbs.db"};
    StringList expected = string_list_of(harmless, COUNT_OF(harmless));
    StringList names = {0};
    const char *folder = project_file(call, ADDON_FOLDER);
    folder_list(call->arena, folder, &names);
    VEC_EACH (name, &names) {
        bool is_sidecar =
            text_ends_with(*name, ".gd.uid") &&
            file_link_status(path_join(call->arena, folder, *name)).kind == FILE_REGULAR;
        if (!is_sidecar && !json_get(hashes, *name) && !string_list_has(&expected, *name))
            return fail_foreign(call, *name, "is not in the manifest");
    }
    return true;
}

static bool is_later(const char *version, const char *other)
{
    for (char *rest, *other_rest;; version = rest + 1, other = other_rest + 1) {
        long number = strtol(version, &rest, 10), other_number = strtol(other, &other_rest, 10);
        if (number != other_number || *rest != '.' || *other_rest != '.')
            return number > other_number;
    }
}

bool addon_inspect(Call *call, Addon *addon)
{
    *addon = (Addon){0};
    const char *folder = project_file(call, ADDON_FOLDER);
    if (!text_equal(file_future_path(call->arena, folder), folder))
        return call_fail(call, ERR_INVALID_PATH,
                         ADDON_FOLDER " is behind a link; put a real folder in the link's place");
    if (file_link_status(folder).kind == FILE_MISSING)
        return true;
    Span text;
    if (!read_own(call, MANIFEST, &text))
        return false;
    const Json *manifest = json_parse(call->arena, text, NULL),
               *hashes = json_get(manifest, "files");
    const Json *schema = json_get(manifest, "schemaVersion");
    addon->version = json_text(json_get(manifest, "version"));
    if (!addon->version || !json_get(hashes, "plugin.cfg") || !json_is_numeric(schema) ||
        json_as_number(schema) != 1)
        return fail_foreign(call, MANIFEST, "is not a manifest that this program knows");
    VEC_EACH (entry, &hashes->members) {
        if (!check_file(call, entry->key, json_text(entry->value)))
            return false;
    }
    AddonFiles files = bundle(call->arena);
    addon->installed = true;
    addon->newer = is_later(addon->version, addon_bundled_version(call));
    addon->current = text_equal(json_serialise(call->arena, manifest),
                                json_serialise(call->arena, make_manifest(call, &files)));
    return check_extras(call, hashes);
}

/* The scripts keep their UIDs. */
static int build(Call *call, const char *into)
{
    AddonFiles files = bundle(call->arena);
    const char *manifest = json_serialise(call->arena, make_manifest(call, &files));
    VEC_PUSH(call->arena, &files,
             (AddonFile){MANIFEST, text_format(call->arena, "%s\n", manifest)});
    int error = folder_make(into);
    for (size_t i = 0; i < files.count && !error; i++) {
        const char *path = path_join(call->arena, into, files.items[i].name);
        const char *sidecar = text_format(call->arena, ADDON_FOLDER "/%s.uid", files.items[i].name);
        Span uid;
        error = file_write_durably(path, span_of(files.items[i].text), NULL);
        if (!error && file_read(call->arena, project_file(call, sidecar), &uid) == 0)
            error = file_write_durably(text_format(call->arena, "%s.uid", path), uid, NULL);
    }
    return error;
}

void addon_keep(Call *call)
{
    folder_remove_tree(project_file(call, NEW_FOLDER));
    folder_remove_tree(project_file(call, OLD_FOLDER));
    folder_remove_if_empty(project_file(call, "res://addons"));
}

void addon_restore(Call *call)
{
    folder_remove_tree(project_file(call, ADDON_FOLDER));
    file_rename(project_file(call, OLD_FOLDER), project_file(call, ADDON_FOLDER));
    addon_keep(call);
}

bool addon_swap(Call *call, bool install)
{
    const char *folder = project_file(call, ADDON_FOLDER), *fresh = project_file(call, NEW_FOLDER);
    /* Clears what a crash may have left. */
    addon_keep(call);
    int error = install ? build(call, fresh) : 0;
    if (!error && file_status(folder).kind != FILE_MISSING)
        error = file_rename(folder, project_file(call, OLD_FOLDER));
    if (error)
        addon_keep(call);
    else if (install && (error = file_rename(fresh, folder)))
        addon_restore(call);
    return !error || call_fail(call, ERR_IO_ERROR,
                               "cannot write " ADDON_FOLDER ": %s; fix that and call again",
                               uv_strerror(error));
}
