#include "project/transaction.h"

#include "base/hash.h"
#include "base/path.h"
#include "project/paths.h"

#define JOURNAL_NAME "godot-mcp-journal"

enum {
    LENGTH_SIZE = 8,
};

/* In the journal, a step is its letter and then three fields, each with its length. */
typedef enum {
    STEP_REWRITE = 'W', /* the path, the new content's hash, the old content */
    STEP_FOLDER = 'F',  /* one that is made */
    STEP_RENAME = 'R',  /* from, to */
} StepKind;

typedef struct {
    char kind;
    Span fields[3];
} JournalStep;

static void add_step(Buffer *journal, StepKind kind, const char *path, const char *other, Span rest)
{
    Span fields[] = {span_of(path), span_of(other), rest};
    buffer_add_char(journal, (char)kind);
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        buffer_add_unsigned(journal, fields[i].length, LENGTH_SIZE);
        buffer_add(journal, fields[i]);
    }
}

static bool take_step(Span *journal, JournalStep *step)
{
    if (!journal->length)
        return false;
    step->kind = journal->data[0];
    *journal = span_from(*journal, 1);
    for (size_t i = 0; i < COUNT_OF(step->fields); i++) {
        if (journal->length < LENGTH_SIZE)
            return false;
        uint64_t length = read_unsigned(journal->data, LENGTH_SIZE);
        if (length > journal->length - LENGTH_SIZE)
            return false;
        step->fields[i] = (Span){journal->data + LENGTH_SIZE, length};
        *journal = span_from(*journal, LENGTH_SIZE + length);
    }
    return true;
}

static void add_missing_folders(Call *call, Buffer *journal, const char *folder)
{
    if (entry_exists(project_file(call, folder)))
        return;
    add_missing_folders(call, journal, path_parent(call->arena, folder));
    add_step(journal, STEP_FOLDER, folder, "", span_of(""));
}

static bool rename_entry(Call *call, const char *from, const char *to)
{
    const char *target = project_file(call, to);
    int error = folder_make(path_parent(call->arena, target));
    error = error ? error : file_rename(project_file(call, from), target);
    return !error ||
           call_fail(call, ERR_IO_ERROR, "cannot move %s to %s: %s; fix that and call again", from,
                     to, uv_strerror(error));
}

/* A journal is a file like any other, so its paths are confined too. NULL for one that is not. */
static const char *confined(Call *call, Span path)
{
    return project_resolve(call, span_copy(call->arena, path), PATH_KIND_PLACE, NULL);
}

/* Does nothing about a step that was not taken, or a file that has been edited since. */
static bool undo_step(Call *call, const JournalStep *step)
{
    const char *path = confined(call, step->fields[0]);
    if (!path)
        return true;
    bool exists = entry_exists(project_file(call, path));
    if (step->kind == STEP_FOLDER) {
        folder_remove_if_empty(project_file(call, path));
    } else if (step->kind == STEP_RENAME) {
        const char *moved = confined(call, step->fields[1]);
        if (!exists && moved && entry_exists(project_file(call, moved)))
            return rename_entry(call, moved, path);
    } else if (exists) {
        Source source;
        return source_read(call, path, &source) &&
               (!span_is(step->fields[1], source_hash(call, &source)) ||
                source_replace_permitted(call, &source, step->fields[2]));
    }
    return true;
}

static bool undo(Call *call, const char *journal_path, Span journal)
{
    /* Neither a deadline nor a cancellation may stop this. */
    Call patient = {.arena = call->arena, .project = call->project, .deadline_ms = UINT64_MAX};
    VEC(JournalStep) steps = {0};
    for (JournalStep step; take_step(&journal, &step);)
        VEC_PUSH(call->arena, &steps, step);
    while (steps.count) {
        if (!undo_step(&patient, &steps.items[--steps.count]))
            return call_fail(call, patient.error_code, "undoing an unfinished move: %s",
                             patient.error);
    }
    file_remove(project_file(call, journal_path));
    return true;
}

static bool apply(Call *call, const Transaction *transaction)
{
    VEC_EACH (rewrite, &transaction->rewrites) {
        if (!source_replace_permitted(call, &rewrite->source, rewrite->content))
            return false;
    }
    VEC_EACH (rename, &transaction->renames) {
        if (!rename_entry(call, rename->from, rename->to))
            return false;
    }
    return true;
}

bool transaction_commit(Call *call, const Transaction *transaction, const char *data_folder)
{
    Buffer journal = {.arena = call->arena};
    VEC_EACH (rewrite, &transaction->rewrites)
        add_step(&journal, STEP_REWRITE, rewrite->source.path,
                 hash_sha256(call->arena, rewrite->content), rewrite->source.content);
    VEC_EACH (rename, &transaction->renames) {
        add_missing_folders(call, &journal, path_parent(call->arena, rename->to));
        add_step(&journal, STEP_RENAME, rename->from, rename->to, span_of(""));
    }
    if (journal.length > FILE_MAX_BYTES)
        return call_fail(call, ERR_LIMIT_EXCEEDED,
                         "the files to rewrite hold over %d MiB; move less at a time",
                         FILE_MAX_BYTES >> 20);
    Source record = {.path = path_join(call->arena, data_folder, JOURNAL_NAME)};
    if (!source_replace_permitted(call, &record, buffer_span(&journal)))
        return false;
    if (apply(call, transaction)) {
        file_remove(project_file(call, record.path));
        return true;
    }
    return undo(call, record.path, buffer_span(&journal)) &&
           call_fail_within(call, "nothing was moved");
}

bool transaction_recover(Call *call)
{
    static const char *const places[] = {"res://.godot/" JOURNAL_NAME, "res://godot/" JOURNAL_NAME};
    for (size_t i = 0; i < COUNT_OF(places) && !call->read_only; i++) {
        const char *file = project_file(call, places[i]);
        if (!file_exists(file))
            continue;
        /* One that is still under way ends before the lock is ours. */
        CLEANUP(project_unlock) ProjectLock lock = {0};
        Span journal;
        if (!project_lock(call, &lock) ||
            (file_read(call->arena, file, &journal) == 0 && !undo(call, places[i], journal)))
            return false;
    }
    return true;
}
