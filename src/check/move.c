#include "check/move.h"

#include "base/hash.h"
#include "base/path.h"
#include "check/binaries.h"
#include "engine/prepare.h"
#include "project/transaction.h"

/* Godot loads this one by its name unless a setting gives another. */
#define BUS_LAYOUT "res://default_bus_layout.tres"

enum {
    DIFF_BYTES = 6000,
};

typedef struct {
    Call *call;
    const char *from;
    const char *to;
    const char *data_folder;
    /* New paths by old, of what goes along from outside `from`: sidecars and imported files. */
    Map companions;
    Transaction transaction;
    StringList binaries;
    Buffer diff;
    MoveFileResult *result;
} Move;

/* Where the path leads afterwards. The same pointer if that is where it led before. */
static const char *moved(const Move *move, const char *path)
{
    size_t length = strlen(move->from);
    if (strncmp(path, move->from, length) == 0 && (!path[length] || path[length] == '/'))
        return text_format(move->call->arena, "%s%s", move->to, path + length);
    const char *companion = map_get(&move->companions, path);
    return companion ? companion : path;
}

static bool check_paths(const Move *move)
{
    static const char *const fixed[] = {"res://", PROJECT_SETTINGS, "res://export_presets.cfg",
                                        "res://override.cfg"};
    Call *call = move->call;
    const char *from = move->from, *to = move->to;
    StringList unmovable = string_list_of(fixed, COUNT_OF(fixed));
    bool is_file = file_status(project_file(call, from)).kind == FILE_REGULAR;
    if (string_list_has(&unmovable, from) || strstr(from, "/."))
        return call_fail(call, ERR_NOT_ALLOWED, "Godot looks for %s where it is; leave it", from);
    if (is_file && path_has_extension(from, "import uid"))
        return call_fail(call, ERR_NOT_ALLOWED, "%s is a sidecar; move its file, and it follows",
                         from);
    if (entry_exists(project_file(call, to)))
        return call_fail(call, ERR_FILE_EXISTS,
                         "%s exists already; give the whole new path, where nothing is yet", to);
    if (moved(move, to) != to)
        return call_fail(call, ERR_NOT_ALLOWED, "%s cannot go inside itself; choose another path",
                         from);
    const char *extension = strrchr(path_name(from), '.');
    if (is_file && extension &&
        !text_ends_with(text_lower(call->arena, to), text_lower(call->arena, extension)))
        return call_fail(call, ERR_NOT_ALLOWED,
                         "Godot knows a file's kind by its name; end %s in %s", to, extension);
    bool has_control = false;
    for (const char *c = to; *c; c++)
        has_control |= (unsigned char)*c < ' ';
    if (has_control || strpbrk(to + strlen("res://"), ":*?\"|%<>\\"))
        return call_fail(call, ERR_INVALID_PATH,
                         "Godot allows none of : * ? \" | %% < > in a name; choose another than %s",
                         to);
    bool hidden = strstr(to, "/.");
    for (const char *folder = path_parent(call->arena, to); !text_equal(folder, "res://");
         folder = path_parent(call->arena, folder)) {
        const char *on_disk = project_file(call, folder);
        if (file_exists(on_disk))
            return call_fail(call, ERR_INVALID_PATH,
                             "%s is a file, not a folder; choose another path", folder);
        hidden |= file_exists(path_join(call->arena, on_disk, ".gdignore")) ||
                  file_exists(path_join(call->arena, on_disk, "project.godot"));
    }
    return !hidden || call_fail(call, ERR_NOT_ALLOWED,
                                "Godot ignores %s, so its UIDs and classes would be lost; choose "
                                "another path",
                                to);
}

static void add_companion(Move *move, const char *from, const char *to)
{
    Call *call = move->call;
    if (moved(move, from) != from)
        return;
    from = text_copy(call->arena, from);
    map_put(call->arena, &move->companions, from, to);
    if (file_exists(project_file(call, from)))
        VEC_PUSH(call->arena, &move->transaction.renames, (Rename){from, to});
}

static const char *product_prefix(const Move *move, const char *asset)
{
    Arena *arena = move->call->arena;
    return text_format(arena, "%s/imported/%s-%s", move->data_folder, path_name(asset),
                       hash_md5(arena, span_of(asset)));
}

static const char *without_extension(Arena *arena, const char *path)
{
    return path_join(arena, path_parent(arena, path), path_stem(arena, path));
}

/* What an import makes is named after its asset. With that moved too, the game runs at once. */
static void add_products(Move *move, Index *index, IndexedFile *sidecar)
{
    Arena *arena = move->call->arena;
    const char *asset = without_extension(arena, sidecar->path), *after = moved(move, asset);
    const char *before[] = {product_prefix(move, asset), without_extension(arena, asset)};
    const char *prefixes[] = {product_prefix(move, after), without_extension(arena, after)};
    add_companion(move, text_format(arena, "%s.md5", before[0]),
                  text_format(arena, "%s.md5", prefixes[0]));
    VEC_EACH (usage, &index_usages(index, sidecar)->paths) {
        const char *path = usage->reference.path;
        if (!usage_is_import_record(sidecar->path, usage) || path_climbs(path))
            continue;
        size_t i = path_has_extension(path, "translation");
        if (text_starts_with(path, before[i]))
            add_companion(move, path,
                          text_format(arena, "%s%s", prefixes[i], path + strlen(before[i])));
    }
}

static bool plan_renames(Move *move)
{
    static const char *const sidecars[] = {".uid", ".import", ".unwrap_cache"};
    Call *call = move->call;
    VEC_PUSH(call->arena, &move->transaction.renames, (Rename){move->from, move->to});
    for (size_t i = 0; i < COUNT_OF(sidecars); i++)
        add_companion(move, text_format(call->arena, "%s%s", move->from, sidecars[i]),
                      text_format(call->arena, "%s%s", move->to, sidecars[i]));
    INDEX_SCOPE(index, call);
    VEC_EACH (file, index_files(index)) {
        if (path_has_extension((*file)->path, "import") &&
            moved(move, (*file)->path) != (*file)->path)
            add_products(move, index, *file);
    }
    VEC_EACH (file, index_files(index))
        move->result->moved_files += moved(move, (*file)->path) != (*file)->path;
    VEC_EACH (rename, &move->transaction.renames) {
        if (!text_starts_with(rename->to, text_format(call->arena, "%s/", move->data_folder)) &&
            entry_exists(project_file(call, rename->to)))
            return call_fail(call, ERR_FILE_EXISTS,
                             "%s is in the way; remove it, or choose another path", rename->to);
    }
    return true;
}

static const char *relative_path(Arena *arena, const char *holder, const char *target)
{
    size_t shared = 0;
    for (size_t i = 0; holder[i] && holder[i] == target[i]; i++)
        shared = holder[i] == '/' ? i + 1 : shared;
    Buffer out = {.arena = arena};
    for (size_t ups = span_count(span_of(holder + shared), '/'); ups--;)
        buffer_add_text(&out, "../");
    buffer_add_text(&out, target + shared);
    return buffer_text(&out);
}

/* How the usage must be written afterwards, or NULL if it can stay. */
static const char *respell(const Move *move, Index *index, const char *holder, const Usage *usage)
{
    Arena *arena = move->call->arena;
    if (!usage->reference.path ||
        (usage->name_goes_on && text_equal(usage->reference.path, move->from)))
        return NULL;
    const char *before = usage_target(index, usage), *target = moved(move, before);
    if (usage->spelling == SPELLED_WHOLE || usage->spelling == SPELLED_FROM_ROOT)
        return target == before ? NULL : target + (usage->spelling ? strlen("res://") : 0);
    const char *new_holder = moved(move, holder);
    if (target == before && new_holder == holder)
        return NULL;
    const char *relative = relative_path(arena, new_holder, target);
    if (text_equal(relative, relative_path(arena, holder, usage->reference.path)))
        return NULL;
    return usage->spelling == SPELLED_AS_URI ? text_replace(arena, relative, " ", "%20") : relative;
}

static void add_rewrite(Move *move, Source source, Span content, bool is_text)
{
    Call *call = move->call;
    if (span_equal(source.content, content))
        return;
    const char *path = moved(move, source.path);
    VEC_PUSH(call->arena, &move->transaction.rewrites, (Rewrite){source, content});
    VEC_PUSH(call->arena, &move->result->rewritten, path);
    if (is_text && move->diff.length < DIFF_BYTES)
        buffer_add_text(&move->diff, source_diff(call, path, source.content, content));
}

static bool keep_bus_layout(const Move *move, Span *text)
{
    Call *call = move->call;
    Settings settings = {{PROJECT_SETTINGS, true, *text},
                         document_parse(call, PROJECT_SETTINGS, *text, DIALECT_CONFIG)};
    if (!settings.document)
        return false;
    if (settings_get(&settings, "audio", "buses/default_bus_layout").data)
        return true;
    if (!settings_set(call, &settings, "audio", "buses/default_bus_layout",
                      literal_quote(call->arena, move->to), &(Write){.dry_run = true},
                      &(SettingSet){0}))
        return false;
    *text = document_render(settings.document);
    return true;
}

static bool takes_bus_layout(const Move *move, const char *holder)
{
    return text_equal(holder, PROJECT_SETTINGS) && text_equal(move->from, BUS_LAYOUT);
}

static bool rewrite_text(Move *move, Index *index, const char *path)
{
    Call *call = move->call;
    Source source;
    if (!source_read(call, path, &source))
        return false;
    Usages usages = usages_scan(call->arena, path, source.content);
    Buffer out = {.arena = call->arena};
    size_t copied = 0;
    VEC_EACH (usage, &usages.paths) {
        const char *spelled = respell(move, index, path, usage);
        if (!spelled)
            continue;
        buffer_add(&out, (Span){source.content.data + copied, usage->offset - copied});
        buffer_add_text(&out, text_replace(call->arena, spelled, "'", usage->apostrophe));
        copied = usage->offset + usage->length;
    }
    buffer_add(&out, span_from(source.content, copied));
    Span text = buffer_span(&out);
    if (takes_bus_layout(move, path) && !keep_bus_layout(move, &text))
        return false;
    add_rewrite(move, source, text, true);
    return true;
}

static bool plan_file(Move *move, Index *index, IndexedFile *file)
{
    Arena *arena = move->call->arena;
    const Usages *usages = index_usages(index, file);
    if (usages->unreadable)
        VEC_PUSH(
            arena, &move->result->warnings,
            text_format(arena, "%s could not be read, so no path in it was rewritten", file->path));
    bool changes = takes_bus_layout(move, file->path);
    VEC_EACH (usage, &usages->paths) {
        bool must_change = respell(move, index, file->path, usage);
        changes |= must_change;
        /* A link may lead out of the project, where nothing is written. */
        if (must_change
                ? file->linked
                : usage_may_reach(usage, move->from) && !path_has_extension(file->path, "import"))
            VEC_PUSH(
                arena, &move->result->not_rewritten,
                usage_describe(arena, moved(move, file->path), usage, usage_target(index, usage)));
    }
    if (!changes || file->linked)
        return true;
    const char *path = text_copy(arena, file->path);
    if (usages_are_in_text(path))
        return rewrite_text(move, index, path);
    VEC_PUSH(arena, &move->binaries, path);
    return true;
}

static bool plan_rewrites(Move *move)
{
    INDEX_SCOPE(index, move->call);
    VEC_EACH (file, index_files(index)) {
        if (!plan_file(move, index, *file))
            return false;
    }
    return true;
}

static StringList binary_paths(const Move *move, const char *path)
{
    Arena *arena = move->call->arena;
    INDEX_SCOPE(index, move->call);
    IndexedFile *file = index_find(index, path);
    StringList paths = {0};
    const Usages *usages = file ? index_usages(index, file) : &(Usages){0};
    VEC_EACH (usage, &usages->paths)
        VEC_PUSH(arena, &paths, text_copy(arena, moved(move, usage_target(index, usage))));
    return paths;
}

static bool plan_binaries(Move *move)
{
    VEC_EACH (path, &move->binaries) {
        StringList paths = binary_paths(move, *path);
        Source source;
        Span content;
        if (!source_read(move->call, *path, &source) ||
            !binaries_repath(move->call, *path, &paths, &content))
            return false;
        add_rewrite(move, source, content, false);
    }
    return true;
}

static bool check_hash(Call *call, const MoveFileArgs *args, MoveFileResult *result)
{
    if (file_status(project_file(call, args->from)).kind == FILE_FOLDER)
        return !args->write.expected_hash ||
               call_fail(call, ERR_INVALID_ARGUMENT,
                         "a folder has no hash; leave out expectedHash");
    Source source;
    if (!source_read(call, args->from, &source))
        return false;
    result->new_hash = source_hash(call, &source);
    return source_expect(call, &source, args->write.expected_hash);
}

/* So that an engine that someone else starts finds the classes and UIDs at their new paths. */
static void update_caches(Call *call, MoveFileResult *result)
{
    project_refresh(call);
    if (!binaries_survey(call) || !prepare_project(call, NULL, PREPARE_CACHES))
        VEC_PUSH(call->arena, &result->warnings,
                 text_format(call->arena,
                             "the move is done, but Godot's caches are out of date: %s",
                             call_recover(call)));
}

static bool carry_out(Move *move, bool dry_run)
{
    Call *call = move->call;
    StringList *warnings = &move->result->warnings;
    FileChanges changes = {.from = move->from, .to = move->to};
    VEC_EACH (rewrite, &move->transaction.rewrites)
        VEC_PUSH(call->arena, &changes.paths, rewrite->source.path);
    bool permitted = source_permit_all(call, &changes);
    if (dry_run && !permitted)
        VEC_PUSH(call->arena, warnings,
                 text_format(call->arena, "Moving would be refused: %s", call_recover(call)));
    if (dry_run)
        return true;
    if (!permitted || !transaction_commit(call, &move->transaction, move->data_folder))
        return false;
    update_caches(call, move->result);
    const char *warning = source_announce_all(call, &changes);
    if (warning)
        VEC_PUSH(call->arena, warnings, warning);
    return true;
}

bool move_run(Call *call, const MoveFileArgs *args, MoveFileResult *result)
{
    *result = (MoveFileResult){
        .from = args->from, .to = args->to, .saved = !args->write.dry_run, .diff = ""};
    if (!check_hash(call, args, result))
        return false;
    if (strcmp(args->from, args->to) == 0)
        return true;
    Move move = {call,
                 args->from,
                 args->to,
                 prepare_data_folder(call),
                 .diff = {call->arena},
                 .result = result};
    if (!move.data_folder || !check_paths(&move) || !project_is_fully_indexed(call) ||
        !binaries_survey(call) || !plan_renames(&move) || !plan_rewrites(&move) ||
        !plan_binaries(&move))
        return false;
    result->changed = true;
    result->diff = buffer_text(&move.diff);
    VEC_EACH (rewrite, &move.transaction.rewrites) {
        if (text_equal(rewrite->source.path, args->from))
            result->new_hash = hash_sha256(call->arena, rewrite->content);
    }
    return carry_out(&move, args->write.dry_run);
}
