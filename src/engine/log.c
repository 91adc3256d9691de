#include "engine/log.h"

#include <stdlib.h>

#include "base/path.h"
#include "base/utf8.h"
#include "engine/diagnostic.h"

enum {
    /* Lines of a message that may come between its first line and its location. */
    MOST_EXTRA_LINES = 6,
};

typedef struct {
    char *text;
    LogStream stream;
} Line;

typedef struct {
    Diagnostic diagnostic;
    uint64_t fingerprint;
    int64_t first_line;
    int64_t last_line;
} Occurrences;

struct Log {
    /* Line n is at n % LOG_MAX_LINES. */
    Line lines[LOG_MAX_LINES];
    int64_t first;
    int64_t next;
    size_t bytes;

    Arena arena;
    VEC(Occurrences) distinct;
    bool dropped_diagnostics;
    Counts counts;
    int64_t after_own_fault;

    /* The newest diagnostic, whose location and backtrace may still be on their way. */
    struct {
        bool exists;
        bool located;
        bool stopped_script;
        Arena arena;
        Diagnostic diagnostic;
        StringList extra_lines;
        int64_t line;
    } open;
};

Log *log_new(void)
{
    return heap_alloc(sizeof(Log));
}

static void drop_oldest_line(Log *log)
{
    char *text = log->lines[log->first++ % LOG_MAX_LINES].text;
    log->bytes -= strlen(text);
    free(text);
}

void log_free(Log *log)
{
    while (log->first < log->next)
        drop_oldest_line(log);
    arena_free(&log->arena);
    arena_free(&log->open.arena);
    free(log);
}

static uint64_t fingerprint_of(const Diagnostic *diagnostic)
{
    uint64_t place = span_fingerprint(span_of(diagnostic->file ? diagnostic->file : ""));
    return span_fingerprint(span_of(diagnostic->message)) * 31 + place +
           (uint64_t)diagnostic->line * 2 + diagnostic->severity;
}

static Occurrences *find_repeat(const Log *log, const Diagnostic *diagnostic)
{
    uint64_t fingerprint = fingerprint_of(diagnostic);
    VEC_EACH (known, &log->distinct) {
        if (known->fingerprint == fingerprint)
            return known;
    }
    return NULL;
}

static void count(Counts *counts, const Diagnostic *diagnostic)
{
    if (!diagnostic->noise)
        ++*(diagnostic->severity == SEVERITY_ERROR ? &counts->errors : &counts->warnings);
}

static void keep(Log *log, const Diagnostic *diagnostic, int64_t line)
{
    count(&log->counts, diagnostic);
    Occurrences *known = find_repeat(log, diagnostic);
    /* Half of the room is for errors alone, so that a flood of warnings cannot hide one. */
    size_t room =
        diagnostic->severity == SEVERITY_ERROR ? LOG_MAX_DIAGNOSTICS : LOG_MAX_DIAGNOSTICS / 2;
    if (known) {
        known->diagnostic.count++;
        known->last_line = line;
    } else if (log->distinct.count < room) {
        Diagnostic copy = diagnostic_copy(&log->arena, diagnostic);
        VEC_PUSH(&log->arena, &log->distinct,
                 (Occurrences){copy, fingerprint_of(&copy), line, line});
    } else {
        log->dropped_diagnostics = true;
    }
}

static void close_diagnostic(Log *log)
{
    if (log->open.exists)
        keep(log, &log->open.diagnostic, log->open.line);
    arena_free(&log->open.arena);
    memset(&log->open, 0, sizeof log->open);
}

static void extend_diagnostic(Log *log, Span line)
{
    Arena *arena = &log->open.arena;
    StringList *extra = &log->open.extra_lines;
    if (diagnostic_continue(arena, line, &log->open.diagnostic)) {
        VEC_INSERT(arena, extra, 0, log->open.diagnostic.message);
        log->open.diagnostic.message = string_list_join(arena, extra, "\n");
        extra->count = 0;
        log->open.located = true;
        const char *file = log->open.diagnostic.file;
        if (log->open.stopped_script && file && path_is_absolute(file) &&
            text_ends_with(file, ".gd"))
            log->after_own_fault = log->open.line + 1;
    } else if (!log->open.located && extra->count < MOST_EXTRA_LINES) {
        VEC_PUSH(arena, extra, span_copy(arena, utf8_prefix(line, LOG_MAX_LINE_BYTES / 8)));
    } else {
        close_diagnostic(log);
    }
}

static void scan_line(Log *log, LogStream stream, Span line)
{
    Arena arena = {0};
    Diagnostic diagnostic;
    if (!diagnostic_begin(&arena, line, &diagnostic)) {
        if (log->open.exists && stream == LOG_STDERR)
            extend_diagnostic(log, line);
    } else if (stream == LOG_STDOUT) {
        keep(log, &diagnostic, log->next);
        arena_free(&arena);
    } else {
        close_diagnostic(log);
        log->open.exists = true;
        log->open.stopped_script = span_starts_with(line, "SCRIPT ERROR");
        log->open.arena = arena;
        log->open.diagnostic = diagnostic;
        log->open.line = log->next;
    }
}

/* Without colour codes, NULs and a final CR. */
static char *clean_copy(Span line)
{
    line.length -= line.length && line.data[line.length - 1] == '\r';
    Span shown = utf8_prefix(line, LOG_MAX_LINE_BYTES);
    char *text = heap_alloc(shown.length + sizeof "…"), *out = text;
    for (size_t i = 0; i < shown.length; i++) {
        if (shown.data[i] == '\x1b' && i + 1 < shown.length && shown.data[i + 1] == '[') {
            for (i += 2; i < shown.length && !is_word_start(shown.data[i]);)
                i++;
        } else if (shown.data[i]) {
            *out++ = shown.data[i];
        }
    }
    if (shown.length < line.length)
        memcpy(out, "…", sizeof "…");
    return text;
}

void log_add_line(Log *log, LogStream stream, Span line)
{
    char *text = clean_copy(line);
    Span cleaned = span_of(text);
    if (!span_trim(cleaned).length) {
        free(text);
        return;
    }
    scan_line(log, stream, cleaned);
    log->bytes += cleaned.length;
    while (log->next - log->first == LOG_MAX_LINES || log->bytes > LOG_MAX_BYTES)
        drop_oldest_line(log);
    log->lines[log->next++ % LOG_MAX_LINES] = (Line){text, stream};
}

bool log_has_own_fault(const Log *log, int64_t since)
{
    return log->after_own_fault > since;
}

void log_forget_diagnostics(Log *log)
{
    close_diagnostic(log);
    arena_free(&log->arena);
    memset(&log->distinct, 0, sizeof log->distinct);
}

int64_t log_cursor(const Log *log)
{
    return log->next;
}

typedef VEC(Occurrences) OccurrencesList;

/* As if the open diagnostic were closed. The strings are still the log's. */
static OccurrencesList occurrences_since(Arena *arena, const Log *log, int64_t since)
{
    const Occurrences *repeat = log->open.exists ? find_repeat(log, &log->open.diagnostic) : NULL;
    OccurrencesList list = {0};
    VEC_EACH (known, &log->distinct) {
        Occurrences entry = *known;
        if (known == repeat) {
            entry.diagnostic.count++;
            entry.last_line = log->open.line;
        }
        if (entry.last_line >= since)
            VEC_PUSH(arena, &list, entry);
    }
    if (log->open.exists && !repeat && log->open.line >= since)
        VEC_PUSH(arena, &list,
                 (Occurrences){log->open.diagnostic, 0, log->open.line, log->open.line});
    return list;
}

DiagnosticList log_diagnostics(Arena *arena, const Log *log, int64_t since)
{
    OccurrencesList list = occurrences_since(arena, log, since);
    DiagnosticList copies = {0};
    VEC_EACH (entry, &list)
        VEC_PUSH(arena, &copies, diagnostic_copy(arena, &entry->diagnostic));
    return copies;
}

static int importance(const Occurrences *entry)
{
    return entry->diagnostic.noise ? 2 : entry->diagnostic.severity != SEVERITY_ERROR;
}

static int compare_by_importance(const void *a, const void *b)
{
    const Occurrences *left = a, *right = b;
    if (importance(left) != importance(right))
        return importance(left) - importance(right);
    return (left->first_line > right->first_line) - (left->first_line < right->first_line);
}

static int compare_by_last_line(const void *a, const void *b)
{
    const Occurrences *left = a, *right = b;
    return (left->last_line > right->last_line) - (left->last_line < right->last_line);
}

/* Returns the bytes used. Going forward, it moves the cursor back to the first that is left out. */
static size_t report_diagnostics(Arena *arena, const Log *log, const LogQuery *query, size_t room,
                                 Report *report)
{
    OccurrencesList list = occurrences_since(arena, log, query->since);
    VEC_SORT(&list, query->has_since ? compare_by_last_line : compare_by_importance);
    size_t used = 0;
    VEC_EACH (entry, &list) {
        if (query->has_severity && entry->diagnostic.severity != query->severity)
            continue;
        size_t size = json_size(diagnostic_encode(arena, &entry->diagnostic)) + 1;
        if (used && used + size > room) {
            report->truncated = true;
            if (query->has_since)
                report->cursor = entry->last_line;
            break;
        }
        used += size;
        VEC_PUSH(arena, &report->diagnostics, diagnostic_copy(arena, &entry->diagnostic));
    }
    return used;
}

static void reverse(StringList *list)
{
    for (size_t i = 0, j = list->count; i + 1 < j; i++, j--) {
        const char *swapped = list->items[i];
        list->items[i] = list->items[j - 1];
        list->items[j - 1] = swapped;
    }
}

static void report_lines(Arena *arena, const Log *log, const LogQuery *query, size_t room,
                         Report *report)
{
    int64_t first = MAX_OF(log->first, query->since), end = report->cursor;
    report->truncated |= log->first > query->since;
    for (int64_t i = 0; i < end - first; i++) {
        int64_t number = query->has_since ? first + i : end - 1 - i;
        const Line *line = &log->lines[number % LOG_MAX_LINES];
        StringList *list = line->stream == LOG_STDOUT ? &report->output : &report->errors;
        bool full = query->most_lines && list->count == query->most_lines;
        size_t size = full ? 0 : json_size(json_string(arena, line->text)) + 1;
        report->truncated |= full || size > room;
        if (full && !query->has_since)
            continue;
        if (full || (size > room && i)) {
            report->cursor = query->has_since ? number : end;
            break;
        }
        room -= MIN_OF(size, room);
        VEC_PUSH(arena, list, text_copy(arena, line->text));
    }
    if (!query->has_since) {
        reverse(&report->output);
        reverse(&report->errors);
    }
}

void log_report(Arena *arena, const Log *log, const LogQuery *query, Report *report)
{
    report->cursor = log->next;
    report->truncated = log->dropped_diagnostics;
    report->counts = log->counts;
    if (log->open.exists)
        count(&report->counts, &log->open.diagnostic);
    size_t room = query->most_bytes / (query->has_severity ? 1 : 2);
    size_t used = report_diagnostics(arena, log, query, room, report);
    if (!query->has_severity)
        report_lines(arena, log, query, query->most_bytes - MIN_OF(used, query->most_bytes),
                     report);
}
