#include "base/path.h"
#include "base/suggest.h"
#include "check/binaries.h"
#include "check/lint_private.h"
#include "engine/worker.h"
#include "generated/messages.h"

/* These need only the index. */
#define FILE_RULES                                                      \
    (LINT_BIT(LINT_RULE_MISSING_FILE) | LINT_BIT(LINT_RULE_PATH_CASE) | \
     LINT_BIT(LINT_RULE_DUPLICATE_UID) | LINT_BIT(LINT_RULE_UNUSED_FILE))

/* The game runs on without an error message. */
#define WARNING_RULES                                                     \
    (LINT_BIT(LINT_RULE_DEAD_TRACK) | LINT_BIT(LINT_RULE_MISSING_SHAPE) | \
     LINT_BIT(LINT_RULE_UNKNOWN_PROPERTY) | LINT_BIT(LINT_RULE_UNUSED_FILE))

typedef struct {
    uint64_t index_version;
    LintRules rules;
    FindingList findings;
    /* Files that the index does not watch, each with the status that the findings rest on. */
    VEC(Unwatched) unwatched;
} Remembered;

Finding lint_finding(Lint *lint, LintRule rule, Place place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = text_format_list(lint->arena, format, arguments);
    va_end(arguments);
    return (Finding){.rule = rule,
                     .severity = LINT_BIT(rule) & WARNING_RULES ? SEVERITY_WARNING : SEVERITY_ERROR,
                     .file = text_copy(lint->arena, place.file),
                     .has_line = place.line,
                     .line = (int64_t)place.line,
                     .node_path = text_copy(lint->arena, place.node_path),
                     .message = message};
}

void lint_report(Lint *lint, Finding finding)
{
    VEC_PUSH(lint->arena, &lint->findings, finding);
}

/* Counting from the top each time would be quadratic in a large scene. */
size_t lint_line(Lint *lint, const Document *document, Span part)
{
    uintptr_t offset = (uintptr_t)part.data - (uintptr_t)document->source.data;
    if (offset > document->source.length)
        return 0;
    if (lint->counted.document != document)
        lint->counted.line = document_line(document, part);
    else if (part.data >= lint->counted.at)
        lint->counted.line += span_count(span_between(lint->counted.at, part.data), '\n');
    else
        lint->counted.line -= span_count(span_between(part.data, lint->counted.at), '\n');
    lint->counted.document = document;
    lint->counted.at = part.data;
    return lint->counted.line;
}

Suspicion *lint_suspicion(Lint *lint, const char *key)
{
    Suspicion *suspicion = map_get(&lint->suspicions, key);
    if (!suspicion) {
        suspicion = ARENA_NEW(lint->arena, Suspicion);
        map_put(lint->arena, &lint->suspicions, key, suspicion);
    }
    return suspicion;
}

void lint_raise(Lint *lint, Suspicion *suspicion, Finding finding)
{
    if (suspicion->raised)
        return;
    suspicion->raised = true;
    suspicion->finding = finding;
    VEC_PUSH(lint->arena, &lint->raised, suspicion);
}

bool lint_file_exists(Lint *lint, const char *path)
{
    if (!text_starts_with(path, "res://") || path_climbs(path))
        return false;
    FileStatus status = file_status(project_file(lint->call, path));
    VEC_PUSH(lint->arena, &lint->unwatched,
             (Unwatched){text_copy(lint->arena, path), file_stamp(0, &status)});
    return status.kind != FILE_MISSING;
}

static bool is_of_kind(const Declaration *member, MemberKind kind)
{
    return member->kind == (kind == MEMBER_KIND_METHOD   ? DECLARATION_FUNCTION
                            : kind == MEMBER_KIND_SIGNAL ? DECLARATION_SIGNAL
                                                         : DECLARATION_VARIABLE);
}

static bool may_declare(const LintScript *script, MemberKind kind, const char *name)
{
    for (; script; script = script->base) {
        if (script->is_opaque || (kind == MEMBER_KIND_PROPERTY && script->has_dynamic_properties))
            return true;
        VEC_EACH (member, &script->outline.members) {
            if (is_of_kind(member, kind) && text_equal(member->name, name))
                return true;
        }
    }
    return false;
}

Finding *lint_doubt(Lint *lint, MemberKind kind, const char *type, const LintScript *script,
                    const char *name)
{
    if (may_declare(script, kind, name))
        return NULL;
    char key[256];
    snprintf(key, sizeof key, "%d %s %s", kind, type, name);
    Question *question = map_get(&lint->asked, key);
    if (!question) {
        question = ARENA_NEW(lint->arena, Question);
        question->asked =
            (MemberQuestion){text_copy(lint->arena, type), kind, text_copy(lint->arena, name)};
        map_put(lint->arena, &lint->asked, text_copy(lint->arena, key), question);
        VEC_PUSH(lint->arena, &lint->questions, question);
    }
    VEC_PUSH(lint->arena, &lint->doubts, (Doubt){question, script});
    return &lint->doubts.items[lint->doubts.count - 1].finding;
}

static const char *remedy_for(Lint *lint, const Doubt *doubt)
{
    const MemberQuestion *asked = &doubt->question->asked;
    StringList names = string_list_of(doubt->question->known.items, doubt->question->known.count);
    for (size_t i = 0; asked->kind == MEMBER_KIND_ACTION && i < lint->action_list.count; i++)
        VEC_PUSH(lint->arena, &names, lint->action_list.items[i]);
    for (const LintScript *script = doubt->script; script; script = script->base) {
        VEC_EACH (member, &script->outline.members) {
            if (is_of_kind(member, asked->kind))
                VEC_PUSH(lint->arena, &names, member->name);
        }
    }
    return suggest(lint->arena, asked->name, &names,
                   asked->kind == MEMBER_KIND_ACTION ? "add it with set_input_action"
                                                     : "declare it, or remove this");
}

static bool settle_doubts(Lint *lint)
{
    if (!lint->doubts.count)
        return true;
    FindMembersRequest request = {0};
    VEC_EACH (question, &lint->questions)
        VEC_PUSH(lint->arena, &request.questions, (*question)->asked);
    Channel *worker = worker_without_project(lint->call);
    FindMembersReply reply;
    if (!worker || !ask_find_members(lint->call, worker, &request, &reply))
        return false;
    VEC_EACH (missing, &reply.missing) {
        Question *question = lint->questions.items[missing->index];
        question->is_missing = true;
        question->known = missing->known;
    }
    VEC_EACH (doubt, &lint->doubts) {
        Question *question = doubt->question;
        if (!question->is_missing)
            continue;
        if (!question->remedy || question->remedy_script != doubt->script)
            question->remedy = remedy_for(lint, doubt);
        question->remedy_script = doubt->script;
        doubt->finding.message =
            text_format(lint->arena, "%s; %s", doubt->finding.message, question->remedy);
        lint_report(lint, doubt->finding);
    }
    return true;
}

static bool lint_contents(Lint *lint)
{
    VEC_EACH (path, &lint->files) {
        if (path_has_extension(*path, "gd"))
            lint_script(lint, *path);
    }
    if (!lint_scenes(lint))
        return false;
    lint_actions(lint);
    VEC_EACH (entry, &lint->raised) {
        const Suspicion *suspicion = *entry;
        if (!suspicion->cleared &&
            !(suspicion->unless_root && map_get(&lint->root_names, suspicion->unless_root)))
            lint_report(lint, suspicion->finding);
    }
    return settle_doubts(lint);
}

/* Their nodes are known only after an import. If that fails, no rule judges them. */
static bool import_models(Call *call)
{
    Godot godot;
    if (!project_has_file(call, "glb gltf fbx dae blend") ||
        (godot_find(call, &godot) && prepare_project(call, &godot, PREPARE_ALL)))
        return true;
    return call->error_code != ERR_TIMEOUT && call->error_code != ERR_CANCELLED &&
           call_recover(call);
}

static uint64_t survey(Lint *lint)
{
    INDEX_SCOPE(index, lint->call);
    lint->global_names = project_global_names(lint->arena, index, &lint->settings);
    VEC_EACH (file, index_files(index)) {
        if (path_has_extension((*file)->path, "gd tscn tres"))
            VEC_PUSH(lint->arena, &lint->files, text_copy(lint->arena, (*file)->path));
    }
    return index_version(index);
}

static int compare_findings(const void *a, const void *b)
{
    const Finding *left = a, *right = b;
    int order = (int)left->severity - (int)right->severity;
    order = order ? order : strcmp(left->file, right->file);
    order = order ? order : (left->line > right->line) - (left->line < right->line);
    return order ? order : strcmp(left->message, right->message);
}

static Remembered *remember(Memo *memo, Lint *lint, uint64_t index_version, LintRules rules)
{
    Arena *arena = &memo->arena;
    arena_free(arena);
    Remembered *kept = ARENA_NEW(arena, Remembered);
    *kept = (Remembered){index_version, rules};
    VEC_SORT(&lint->findings, compare_findings);
    VEC_EACH (found, &lint->findings) {
        if (found > lint->findings.items && !compare_findings(found, found - 1))
            continue;
        Finding finding = *found;
        finding.file = text_copy(arena, found->file);
        finding.node_path = text_copy(arena, found->node_path);
        finding.message = text_copy(arena, found->message);
        VEC_PUSH(arena, &kept->findings, finding);
    }
    VEC_EACH (file, &lint->unwatched)
        VEC_PUSH(arena, &kept->unwatched, (Unwatched){text_copy(arena, file->path), file->stamp});
    return memo->data = kept;
}

static bool still_holds(Call *call, const Remembered *kept, LintRules rules)
{
    if (!kept || (rules & ~kept->rules))
        return false;
    VEC_EACH (file, &kept->unwatched) {
        FileStatus status = file_status(project_file(call, file->path));
        if (file_stamp(0, &status) != file->stamp)
            return false;
    }
    INDEX_SCOPE(index, call);
    return kept->index_version == index_version(index);
}

const FindingList *lint_run(Call *call, LintRules rules)
{
    Memo *memo = project_memo(call, MEMO_LINT);
    if (!memo)
        return NULL;
    if (still_holds(call, memo->data, rules))
        return &((Remembered *)memo->data)->findings;
    Lint lint = {.call = call, .arena = call->arena};
    if (!settings_read(call, &lint.settings) || !project_is_fully_indexed(call) ||
        ((rules & ~FILE_RULES) && !import_models(call)) || !binaries_survey(call))
        return NULL;
    uint64_t version = survey(&lint);
    lint_files(&lint, rules);
    if ((rules & ~FILE_RULES) && !lint_contents(&lint))
        return NULL;
    return &remember(memo, &lint, version, rules)->findings;
}
