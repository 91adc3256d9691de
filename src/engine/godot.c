#include "engine/godot.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/environment.h"
#include "base/files.h"
#include "base/path.h"
#include "engine/process.h"
#include "engine/scratch.h"
#include "engine/search.h"
#include "platform/system.h"

enum {
    PROBE_MS = 10000,
    PROBE_BYTES = 8000,
    /* A smaller file is a launcher, and what it starts can change while it does not. */
    SMALLEST_ENGINE_BYTES = 20 << 20,
};

typedef enum {
    UNPROBED,
    STOPS_AT_PROMPT,
    RUNS_UNATTENDED,
} Debugging;

static uv_once_t once = UV_ONCE_INIT;
static uv_mutex_t mutex;
static Arena found_arena;
static Godot found;
static Debugging debugging;

static void initialise(void)
{
    uv_mutex_init(&mutex);
}

static uint64_t stamp_of(const char *path)
{
    FileStatus status = file_status(path);
    return file_stamp(0, &status);
}

/* Runs the engine briefly. One that takes too long is stopped, and counts as having failed. */
static Process *probe(Call *call, const ProcessSpec *spec, Report *report)
{
    uint64_t deadline = call->deadline_ms;
    call->deadline_ms = MIN_OF(deadline, clock_ms() + PROBE_MS);
    Process *process = process_run(
        call, spec, text_format(call->arena, "waiting for %s to answer", spec->program));
    call->deadline_ms = deadline;
    if (process)
        process_report(call->arena, process, &(LogQuery){.most_bytes = PROBE_BYTES}, report);
    return process;
}

static bool read_version(const char *line, Godot *godot)
{
    long parts[3] = {0};
    const char *at = line;
    size_t count = 0;
    for (char *end; count < COUNT_OF(parts) && is_digit(*at); at = end + (*end == '.'))
        parts[count++] = MIN_OF(strtol(at, &end, 10), 99);
    godot->version = line;
    godot->version_number = (int)GODOT_VERSION(parts[0], parts[1], parts[2]);
    return count >= 2;
}

/* Asking for the version takes a fifth as long as starting a worker, so the answer is kept for as
 * long as the executable is unchanged. NULL if it cannot be. */
static const char *version_record(Arena *arena, const Godot *godot)
{
    const char *cache = system_cache_folder(arena);
    return cache && file_status(godot->path).size >= SMALLEST_ENGINE_BYTES
               ? text_format(arena, "%s/godot-mcp/version-%016" PRIx64, cache, godot->stamp)
               : NULL;
}

/* The line's end shows that it was written whole. */
static bool recall_version(Arena *arena, const char *record, Godot *godot)
{
    Span text;
    return record && file_read(arena, record, &text) == 0 && text_ends_with(text.data, "\n") &&
           read_version(span_copy(arena, span_trim(text)), godot);
}

static bool try_candidate(Call *call, const char *path, Godot *godot)
{
    if (system_is_foreign_program(path))
        return call_fail(call, ERR_UNSUPPORTED,
                         "%s is a Windows program, which cannot follow this server's WSL paths; "
                         "use a Linux Godot, or run both on Windows",
                         path);
    static const char *const arguments[] = {"--version"};
    ProcessSpec spec = {.program = path, .arguments = string_list_of(arguments, 1)};
    Report report;
    *godot = (Godot){.path = path, .stamp = stamp_of(path)};
    const char *record = version_record(call->arena, godot);
    if (recall_version(call->arena, record, godot))
        return true;
    Process *process = probe(call, &spec, &report);
    if (!process)
        return false;
    bool has_version = false;
    for (size_t i = report.output.count; i-- && !has_version;)
        has_version = read_version(report.output.items[i], godot);
    /* Godot 3 prints its version and then exits with 255. */
    if (has_version && godot->version_number < GODOT_VERSION(4, 0, 0))
        return call_fail(call, ERR_UNSUPPORTED, "%s is Godot %s; set GODOT_PATH to Godot 4", path,
                         godot->version);
    if (!has_version || !report.has_exit_code || report.exit_code)
        return call_fail(call, ERR_ENGINE_FAILED,
                         "%s --version failed; set GODOT_PATH to a working Godot 4. %s", path,
                         process_obituary(call->arena, process));
    if (record && folder_make(path_parent(call->arena, record)) == 0)
        file_write(record, span_of(text_format(call->arena, "%s\n", godot->version)));
    return true;
}

static bool search(Call *call, Godot *godot)
{
    const char *given = environment_get(call->arena, "GODOT_PATH");
    StringList candidates =
        given ? search_given(call->arena, given) : search_usual_places(call->arena);
    if (given && !candidates.count && system_is_foreign_program(given))
        VEC_PUSH(call->arena, &candidates, given);
    VEC_EACH (path, &candidates) {
        call_recover(call);
        if (try_candidate(call, system_unwrap_program(call->arena, *path), godot))
            return true;
        if (call->error_code == ERR_CANCELLED)
            break;
    }
    if (candidates.count)
        return given && call_fail_within(call, "GODOT_PATH");
    if (!given)
        return call_fail(call, ERR_ENGINE_NOT_FOUND,
                         "Godot is not on PATH or in a usual place; install Godot 4, or set "
                         "GODOT_PATH to it in the MCP client's settings for this server");
    return call_fail(call, ERR_ENGINE_NOT_FOUND, "GODOT_PATH is '%s', which %s; set it to Godot 4",
                     given,
                     file_status(given).kind == FILE_FOLDER ? "holds no Godot" : "does not exist");
}

bool godot_find(Call *call, Godot *godot)
{
    uv_once(&once, initialise);
    LOCK_SCOPE(&mutex);
    if (!found.path || found.stamp != stamp_of(found.path)) {
        if (!search(call, godot))
            return false;
        /* Earlier strings stay, since other calls may hold them. */
        found = *godot;
        found.path = text_copy(&found_arena, godot->path);
        found.version = text_copy(&found_arena, godot->version);
        debugging = UNPROBED;
    }
    *godot = found;
    return true;
}

/* Older builds lack --ignore-error-breaks, or prompt in spite of it. */
static bool probe_debugging(Call *call, const Godot *godot)
{
    const char *folder = scratch_new_folder(call, godot->path);
    if (!folder)
        return false;
    const char *arguments[] = {"--headless",
                               "-d",
                               "--ignore-error-breaks",
                               "--log-file",
                               path_join(call->arena, folder, "log"),
                               "--script",
                               scratch_script(call->arena, "probe.gd")};
    ProcessSpec spec = {.program = godot->path,
                        .arguments = string_list_of(arguments, COUNT_OF(arguments)),
                        .folder = folder,
                        .scratch_folder = folder};
    Report report;
    return probe(call, &spec, &report) && !report.truncated &&
           string_list_has(&report.output, "unattended") &&
           !strstr(string_list_join(call->arena, &report.output, "\n"), "debug>");
}

bool godot_debugs_unattended(Call *call, const Godot *godot)
{
    if (godot->version_number >= GODOT_VERSION(4, 6, 3))
        return true;
    if (godot->version_number < GODOT_VERSION(4, 5, 0))
        return false;
    LOCK_SCOPE(&mutex);
    if (debugging == UNPROBED) {
        debugging = probe_debugging(call, godot) ? RUNS_UNATTENDED : STOPS_AT_PROMPT;
        call_recover(call);
    }
    return debugging == RUNS_UNATTENDED;
}
