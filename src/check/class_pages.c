#include "check/class_pages.h"

#include <inttypes.h>

#include "base/hash.h"
#include "base/path.h"
#include "base/suggest.h"
#include "engine/scratch.h"
#include "engine/worker.h"
#include "format/script_outline.h"
#include "format/wire.h"
#include "generated/messages.h"
#include "platform/guard.h"
#include "project/classes.h"

enum {
    /* Scripts can extend each other in a ring. */
    LONGEST_CHAIN = 100,
    HELP_SEARCH_DEPTH = 5,
};

static uv_once_t once = UV_ONCE_INIT;
static uv_mutex_t mutex;
static Arena kept_arena;
/* Where the pages of that engine are, or "" if it gave no help. */
static const char *known_folder;
static uint64_t known_stamp;

static void initialise(void)
{
    uv_mutex_init(&mutex);
}

/* Another engine, or another way of writing pages, gets another folder. */
static const char *cache_folder(Arena *arena, const Godot *godot)
{
    const char *cache = system_cache_folder(arena);
    uint64_t key = godot->stamp ^ span_fingerprint(span_of(godot->version));
    for (const EmbeddedScript *script = embedded_scripts; script->path; script++) {
        if (strstr(script->path, "class_page"))
            key += span_fingerprint(span_of(script->source));
    }
    return cache ? text_format(arena, "%s/godot-mcp/classes-%016" PRIx64, cache, key) : NULL;
}

static const char *find_help(Arena *arena, const char *path, int depth)
{
    if (text_starts_with(path_name(path), "editor_doc_cache"))
        return path;
    StringList names = {0};
    if (depth)
        folder_list(arena, path, &names);
    const char *found = NULL;
    for (size_t i = names.count; !found && i--;)
        found = find_help(arena, path_join(arena, path, names.items[i]), depth - 1);
    return found;
}

/* The dump has prose but no defaults, theme items or GDScript functions. Making it leaves the
 * editor's cache of its help behind, which has them all. */
static bool generate_help(Call *call, const Godot *godot, const char *scratch, const char **help)
{
    const char *arguments[] = {"--headless", "--log-file", path_join(call->arena, scratch, "log"),
                               "--dump-extension-api-with-docs"};
    ProcessSpec spec = {.program = godot->path,
                        .arguments = string_list_of(arguments, COUNT_OF(arguments)),
                        .folder = scratch};
    VEC_PUSH(call->arena, &spec.environment,
             text_format(call->arena, "%s=%s", system_cache_variable, scratch));
    if (!process_run(call, &spec, "reading Godot's documentation, which is done once"))
        return false;
    *help = find_help(call->arena, scratch, HELP_SEARCH_DEPTH);
    /* A self-contained Godot, such as Steam's, keeps its cache beside itself. */
    const char *beside =
        path_join(call->arena, path_parent(call->arena, godot->path), "editor_data/cache");
    *help = *help ? *help : find_help(call->arena, beside, 1);
    return true;
}

/* An empty file whose name says how many pages there should be. */
static const char *count_mark(Arena *arena, size_t count)
{
    return text_format(arena, "%zu pages", count);
}

/* Programs that clean caches remove single files. */
static bool is_whole(Arena *arena, const char *folder)
{
    StringList names;
    folder_list(arena, folder, &names);
    return names.count && string_list_has(&names, count_mark(arena, names.count - 1));
}

/* The folder appears whole or not at all. Of two servers, the first to finish wins. */
static bool write_pages(Call *call, const char *help, const char *folder)
{
    const char *partial = text_format(call->arena, "%s.%.8s", folder, random_token(call->arena));
    guard_adopt_path(partial);
    folder_make(partial);
    Channel *worker = worker_without_project(call);
    WriteClassPagesReply reply;
    bool written = worker && ask_write_class_pages(
                                 call, worker, &(WriteClassPagesRequest){help, partial}, &reply);
    if (written && reply.count &&
        file_write(path_join(call->arena, partial, count_mark(call->arena, (size_t)reply.count)),
                   span_of("")) == 0)
        file_rename(partial, folder);
    folder_remove_tree(partial);
    guard_release_path(partial);
    return written;
}

static const char *make_pages(Call *call, const Godot *godot, const char *folder)
{
    const char *scratch = scratch_new_folder(call, godot->path), *help = NULL;
    if (scratch && (!folder || folder_make(path_parent(call->arena, folder)) != 0))
        folder = text_format(call->arena, "%s-classes", scratch);
    bool made = scratch && generate_help(call, godot, scratch, &help) &&
                (!help || write_pages(call, help, folder));
    if (scratch)
        folder_remove_tree(scratch);
    return !made ? NULL : entry_exists(folder) ? folder : "";
}

static const char *pages_folder(Call *call, const Godot *godot)
{
    uv_once(&once, initialise);
    LOCK_SCOPE(&mutex);
    if (known_folder && known_stamp == godot->stamp &&
        (!*known_folder || entry_exists(known_folder)))
        return known_folder;
    const char *folder = cache_folder(call->arena, godot);
    if (!folder || !is_whole(call->arena, folder)) {
        if (folder && entry_exists(folder))
            folder_remove_tree(folder);
        folder = make_pages(call, godot, folder);
    }
    known_stamp = godot->stamp;
    return known_folder = text_copy(&kept_arena, folder);
}

static bool read_page(Call *call, const char *folder, const char *name, ClassPage *page)
{
    Span bytes;
    if (!*folder || strpbrk(name, "/\\.:") ||
        file_read(call->arena, path_join(call->arena, folder, name), &bytes) != 0)
        return false;
    const Json *json = wire_decode(call->arena, bytes);
    return json && class_page_decode(&(Decoder){.arena = call->arena}, json, page) &&
           text_equal(page->name, name);
}

static ClassMember member_of(const Declaration *declaration)
{
    static const ClassSection sections[] = {[DECLARATION_VARIABLE] = CLASS_SECTION_PROPERTIES,
                                            [DECLARATION_FUNCTION] = CLASS_SECTION_METHODS,
                                            [DECLARATION_SIGNAL] = CLASS_SECTION_SIGNALS,
                                            [DECLARATION_ENUM] = CLASS_SECTION_ENUMS,
                                            [DECLARATION_CONSTANT] = CLASS_SECTION_CONSTANTS};
    return (ClassMember){
        sections[declaration->kind],
        {.class_property.name = declaration->name,
         .signature = declaration->signature,
         .description = *declaration->documentation ? declaration->documentation : NULL,
         .has_line = true,
         .line = (int64_t)declaration->line}};
}

static ClassLevel script_level(Call *call, const char *path, const ScriptHeader *header,
                               Span source)
{
    Arena *arena = call->arena;
    ScriptOutline outline = script_outline_read(arena, source);
    ClassLevel level = {{.name = header->class_name ? header->class_name : path,
                         .description = outline.documentation},
                        path};
    VEC_EACH (declaration, &outline.members) {
        ClassMember member = member_of(declaration);
        const char *value = declaration->initialiser;
        if (value && declaration->kind == DECLARATION_VARIABLE &&
            literal_parse(arena, span_of(value), 1) && !strstr(value, "load("))
            member.entry.default_ = json_string(arena, value);
        VEC_PUSH(arena, &level.page.members, member);
    }
    return level;
}

/* Adds the scripts of the chain, and leaves in `name` the engine's class that they extend. */
static bool read_scripts(Call *call, const char **name, ClassChain *chain, StringList *known)
{
    Settings settings;
    if (!settings_read(call, &settings))
        return false;
    INDEX_SCOPE(index, call);
    Map globals = project_global_names(call->arena, index, &settings);
    for (size_t i = 0; i < globals.capacity; i++) {
        if (globals.slots[i].value)
            VEC_PUSH(call->arena, known, globals.slots[i].key.data);
    }
    const GlobalName *global = map_get(&globals, *name);
    const char *path = global ? global->path : NULL;
    while (path && path_has_extension(path, "gd") && chain->count < LONGEST_CHAIN) {
        Source source;
        if (!source_read(call, path, &source))
            return false;
        ScriptHeader header = script_header_read(call->arena, source.content);
        VEC_PUSH(call->arena, chain, script_level(call, path, &header, source.content));
        *name = header.base_class ? header.base_class : "RefCounted";
        path = project_base_script(call->arena, index, &globals, path, &header);
        if (header.extends_inner_class) {
            *name = "Object";
            break;
        }
    }
    return true;
}

/* An extension's classes are known only to an engine that has loaded it. */
static bool ask_engine(Call *call, const char *folder, const char *name, StringList *known,
                       ClassPage *page)
{
    bool in_project = call->project && !call->read_only && project_has_file(call, "gdextension");
    if (in_project || !*folder) {
        Channel *worker =
            in_project ? worker_for_project(call, PREPARE_CACHES) : worker_without_project(call);
        return worker && ask_describe_class(call, worker, &(DescribeClassRequest){name}, page);
    }
    StringList names;
    folder_list(call->arena, folder, &names);
    VEC_EACH (other, &names)
        VEC_PUSH(call->arena, known, *other);
    return call_fail(call, ERR_CLASS_NOT_FOUND, "there is no class '%s'; %s", name,
                     suggest(call->arena, name, known,
                             "a global function is a member of @GlobalScope or @GDScript, and a "
                             "project's class needs projectPath"));
}

bool class_pages_read(Call *call, const Godot *godot, const char *name, ClassChain *chain)
{
    const char *folder = pages_folder(call, godot);
    StringList known = {0};
    if (!folder || (call->project && !read_scripts(call, &name, chain, &known)))
        return false;
    while (*name && chain->count < 2 * (size_t)LONGEST_CHAIN) {
        ClassLevel level = {0};
        if (!read_page(call, folder, name, &level.page) &&
            !ask_engine(call, folder, name, &known, &level.page))
            return chain->count &&
                   call_fail_within(call, "a base of %s", chain->items[0].page.name);
        VEC_PUSH(call->arena, chain, level);
        name = level.page.parent;
    }
    return true;
}
