#include "check/export.h"

#include "base/hash.h"
#include "base/path.h"
#include "base/suggest.h"
#include "check/trial.h"
#include "check/validation.h"
#include "engine/prepare.h"
#include "platform/guard.h"

#define PRESETS "res://export_presets.cfg"
/* A line of a hash and a path for each file that an export has written. */
#define RECORD_NAME "godot-mcp-exports"

enum {
    /* The output is a line for each file, so little of it is worth showing. */
    LOG_BYTES = 8000,
};

typedef struct {
    Arena *arena;
    StringList patterns;
    Map files;
} Exclusions;

typedef struct {
    Call *call;
    bool overwrite;
    Source record;
    const char *staging;
    const char *folder;
    /* From either of those folders. */
    StringList products;
} Export;

static const Section *find_preset(Call *call, const char *name)
{
    Source source;
    if (!source_claim(call, PRESETS, true, &source))
        return NULL;
    if (!source.exists) {
        call_set_error(call, ERR_FILE_NOT_FOUND,
                       "%s does not exist; add a preset in the editor, under Project > Export",
                       PRESETS);
        return NULL;
    }
    Document *document = document_parse(call, PRESETS, source.content, DIALECT_CONFIG);
    if (!document)
        return NULL;
    StringList names = {0};
    VEC_EACH (section, &document->sections) {
        const char *own = section_property_string(call->arena, *section, "name");
        if (text_equal(own, name))
            return *section;
        if (own)
            VEC_PUSH(call->arena, &names, own);
    }
    const char *all =
        text_format(call->arena, "it has: %s", string_list_join(call->arena, &names, ", "));
    call_set_error(call, ERR_SETTING_NOT_FOUND, "%s has no preset '%s'; %s", PRESETS, name,
                   suggest(call->arena, name, &names, names.count ? all : "add one in the editor"));
    return NULL;
}

static bool is_shipped(const char *path, const void *context)
{
    const Exclusions *exclusions = context;
    const char *lower = text_lower(exclusions->arena, path);
    VEC_EACH (pattern, &exclusions->patterns) {
        if (path_matches_glob(lower, *pattern) ||
            path_matches_glob(lower + strlen("res://"), *pattern))
            return false;
    }
    return !map_get(&exclusions->files, path);
}

static void add_autoloads(Call *call, const Settings *settings, StringList *paths)
{
    INDEX_SCOPE(index, call);
    SettingEntries autoloads = settings_list(settings, "autoload");
    VEC_EACH (entry, &autoloads) {
        const char *stored = literal_string(call->arena, (*entry)->value);
        const IndexedFile *file =
            stored ? index_follow(index, (FileReference){.path = stored + (*stored == '*')}) : NULL;
        if (file)
            VEC_PUSH(call->arena, paths, text_copy(call->arena, file->path));
    }
}

static bool validate_shipped(Call *call, const Section *preset, Validation *validation)
{
    Arena *arena = call->arena;
    Exclusions exclusions = {.arena = arena};
    const char *filters = section_property_string(arena, preset, "exclude_filter");
    StringList patterns = string_split(arena, filters ? text_lower(arena, filters) : "", ',');
    /* In Godot's patterns, letter case does not count and a star crosses folders. */
    VEC_EACH (pattern, &patterns) {
        const char *trimmed = span_copy(arena, span_trim(span_of(*pattern)));
        VEC_PUSH(arena, &exclusions.patterns, text_replace(arena, trimmed, "*", "**"));
    }
    Selection selection = {.wants = is_shipped, .context = &exclusions};
    const char *mode = section_property_string(arena, preset, "export_filter");
    StringList listed = literal_strings(arena, section_property(preset, "export_files"));
    if (text_equal(mode, "scenes") || text_equal(mode, "resources")) {
        Settings settings;
        if (!settings_read(call, &settings))
            return false;
        selection.paths = listed;
        add_autoloads(call, &settings, &selection.paths);
    } else if (text_equal(mode, "exclude")) {
        VEC_EACH (path, &listed)
            map_add(arena, &exclusions.files, *path);
    }
    if (!validation_run(call, &selection, validation))
        return false;
    return !validation->unfinished ||
           call_fail(call, ERR_TIMEOUT, "gave up while compiling %s; call again to go on",
                     validation->unfinished);
}

/* NULL if it cannot be read. */
static const char *record_line(Call *call, const char *file)
{
    CLEANUP(arena_free) Arena scratch = {0};
    Span content;
    if (file_read(&scratch, file, &content) != 0)
        return NULL;
    return text_format(call->arena, "%s %s\n", hash_sha256(&scratch, content), file);
}

static bool may_write(const Export *export, const char *file)
{
    Call *call = export->call;
    FileKind kind = file_link_status(file).kind;
    if (kind == FILE_FOLDER)
        return call_fail(call, ERR_INVALID_PATH,
                         "%s is a folder; give the path of the file to make", file);
    if (kind == FILE_MISSING || export->overwrite)
        return true;
    const char *line = record_line(call, file);
    return (line && span_find(export->record.content, line)) ||
           call_fail(call, ERR_FILE_EXISTS,
                     "%s exists, and is not as an earlier export left it; choose another "
                     "outputPath, or pass overwrite:true",
                     file);
}

static void find_products(Export *export, const char *relative)
{
    Arena *arena = export->call->arena;
    const char *path = path_join(arena, export->staging, relative);
    if (file_link_status(path).kind != FILE_FOLDER) {
        VEC_PUSH(arena, &export->products, relative);
        return;
    }
    StringList names;
    folder_list(arena, path, &names);
    VEC_EACH (name, &names)
        find_products(export, path_join(arena, relative, *name));
}

static bool save_record(const Export *export, const StringList *files)
{
    Call *call = export->call;
    Buffer record = {.arena = call->arena};
    for (Span rest = export->record.content; rest.length;) {
        Span line = span_take_until(&rest, '\n'), path = line;
        span_take_until(&path, ' ');
        const char *file = span_copy(call->arena, path);
        if (!string_list_has(files, file) && file_exists(file))
            buffer_format(&record, "%.*s\n", SPAN_FORMAT(line));
    }
    VEC_EACH (file, files) {
        const char *line = record_line(call, *file);
        buffer_add_text(&record, line ? line : "");
    }
    return source_replace(call, &export->record, buffer_span(&record));
}

static bool publish(Export *export, StringList *files)
{
    Call *call = export->call;
    find_products(export, "");
    VEC_EACH (product, &export->products) {
        VEC_PUSH(call->arena, files, path_join(call->arena, export->folder, *product));
        if (!may_write(export, files->items[files->count - 1]))
            return false;
    }
    for (size_t i = 0; i < files->count; i++) {
        const char *staged = path_join(call->arena, export->staging, export->products.items[i]);
        int error = folder_make(path_parent(call->arena, files->items[i]));
        error = error ? error : file_rename(staged, files->items[i]);
        if (error)
            return call_fail(call, ERR_IO_ERROR, "cannot write %s: %s; fix that and call again",
                             files->items[i], uv_strerror(error));
    }
    /* The export is in place, so its record is saved even past the deadline. */
    call->deadline_ms = UINT64_MAX;
    return save_record(export, files);
}

static void remove_staging(void *folder)
{
    folder_remove_tree(folder);
    guard_release_path(folder);
}

/* On the output's own file system, so that a rename puts each file in place. */
static bool make_staging(Export *export)
{
    Call *call = export->call;
    const char *parent = export->folder;
    while (file_status(parent).kind == FILE_MISSING)
        parent = path_parent(call->arena, parent);
    export->staging =
        path_join(call->arena, parent,
                  text_format(call->arena, ".godot-mcp-%.8s", random_token(call->arena)));
    guard_adopt_path(export->staging);
    call_defer(call, remove_staging, (void *)export->staging);
    int error = folder_make(export->staging);
    return !error ||
           call_fail(call, ERR_IO_ERROR, "cannot write in %s: %s; choose another outputPath",
                     parent, uv_strerror(error));
}

static void report_errors(Arena *arena, const Validation *validation, Report *report)
{
    report->counts.errors = validation->counts.errors;
    VEC_EACH (verdict, &validation->verdicts) {
        VEC_EACH (diagnostic, &verdict->diagnostics) {
            if (diagnostic->severity == SEVERITY_ERROR)
                VEC_PUSH(arena, &report->diagnostics, *diagnostic);
        }
    }
}

static bool run_engine(Export *export, const ExportProjectArgs *args, ExportProjectResult *result)
{
    Call *call = export->call;
    Trial trial;
    if (!trial_prepare(call, &trial, true) || !make_staging(export))
        return false;
    const char *staged = path_join(call->arena, export->staging, path_name(args->output_path));
    trial_add_argument(call, &trial,
                       path_has_extension(staged, "pck") ? "--export-pack"
                       : args->debug                     ? "--export-debug"
                                                         : "--export-release");
    trial_add_argument(call, &trial, args->preset);
    trial_add_argument(call, &trial, staged);
    if (!trial_run(call, &trial, "exporting", LOG_BYTES, &result->report))
        return false;
    result->success =
        trial_exited_well(&result->report) && !result->report.counts.errors && entry_exists(staged);
    if (!result->success)
        result->note = result->report.timed_out
                           ? "Nothing was written. Give a longer timeoutMs."
                           : "Nothing was written. The diagnostics and the output say why.";
    return !result->success || publish(export, &result->files);
}

bool export_run(Call *call, const ExportProjectArgs *args, ExportProjectResult *result)
{
    if (args->preset[0] == '-')
        return call_fail(call, ERR_INVALID_ARGUMENT,
                         "preset: Godot would take '%s' for an option; rename the preset",
                         args->preset);
    const Section *preset = find_preset(call, args->preset);
    Validation validation;
    if (!preset || !validate_shipped(call, preset, &validation))
        return false;
    result->output_path = args->output_path;
    if (validation.counts.errors) {
        report_errors(call->arena, &validation, &result->report);
        result->note = "Nothing was exported, because these files do not compile.";
        return true;
    }

    /* The editor that exports also imports, and writes the project's caches. */
    CLEANUP(project_unlock) ProjectLock lock = {0};
    Export export = {call, args->overwrite, .folder = path_parent(call->arena, args->output_path)};
    const char *data_folder = project_lock(call, &lock) ? prepare_data_folder(call) : NULL;
    /* A macOS application is a folder. */
    bool is_bundle = path_has_extension(args->output_path, "app");
    return data_folder &&
           source_claim(call, path_join(call->arena, data_folder, RECORD_NAME), true,
                        &export.record) &&
           (is_bundle || may_write(&export, args->output_path)) &&
           run_engine(&export, args, result);
}
