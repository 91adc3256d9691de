/* Shared by the rules. */
#pragma once

#include "authoring/scene.h"
#include "check/lint.h"
#include "format/script_outline.h"
#include "project/usages.h"

typedef struct {
    const char *file;
    size_t line; /* 0 for none */
    const char *node_path;
} Place;

/* Something that is a fault only if it is wrong in every scene that uses it. */
typedef struct {
    bool cleared;
    /* Once a scene has shown it wrong. */
    bool raised;
    Finding finding;
    /* A script may add a scene whose root has this name. */
    const char *unless_root;
} Suspicion;

typedef struct {
    const char *path;
    size_t line;
    Suspicion suspicion;
} NodeUse;

typedef struct {
    const char *name;
    size_t line;
} ActionUse;

typedef struct LintScript LintScript;
struct LintScript {
    const char *file;
    /* For a built-in script, the lines of its file that come before it. */
    size_t lines_before;
    ScriptOutline outline;
    const LintScript *base;
    /* Its members cannot be known: it is C#, is missing, or extends what we cannot read. */
    bool is_opaque;
    bool has_dynamic_properties;
    bool adds_children;
    bool handles_shapes;
    VEC(NodeUse) nodes;
    VEC(ActionUse) actions;
};

/* Whether the engine has a name. Each is asked once. */
typedef struct {
    MemberQuestion asked;
    bool is_missing;
    StringList known;
    /* The last that was worked out, and for which script. */
    const char *remedy;
    const LintScript *remedy_script;
} Question;

typedef struct {
    const char *path;
    uint64_t stamp;
} Unwatched;

/* A finding that stands if the engine lacks the name too. The message is still to be ended. */
typedef struct {
    Question *question;
    const LintScript *script;
    Finding finding;
} Doubt;

typedef struct {
    Call *call;
    Arena *arena;
    Settings settings;
    Map global_names;
    /* Scenes, resources and scripts, in path order. */
    StringList files;
    FindingList findings;
    VEC(Unwatched) unwatched;

    Map scripts;
    VEC(LintScript *) script_list;
    Map library;
    Map animation_files;
    /* Names that scripts give to nodes or ask about, and those of scenes' roots. */
    Map runtime_names;
    Map root_names;
    Map actions;
    StringList action_list;
    Map suspicions;
    VEC(Suspicion *) raised;

    VEC(Question *) questions;
    Map asked;
    VEC(Doubt) doubts;

    /* Where lint_line last counted to. */
    struct {
        const Document *document;
        const char *at;
        size_t line;
    } counted;
} Lint;

Finding lint_finding(Lint *lint, LintRule rule, Place place, const char *format, ...)
    PRINTF_LIKE(4);
void lint_report(Lint *lint, Finding finding);
size_t lint_line(Lint *lint, const Document *document, Span part);
/* For a path that the index does not have: it may be in a folder that Godot ignores. */
bool lint_file_exists(Lint *lint, const char *path);
Suspicion *lint_suspicion(Lint *lint, const char *key);
void lint_raise(Lint *lint, Suspicion *suspicion, Finding finding);
/* NULL if the script declares the name or the doubt is pointless. Otherwise the caller fills in the
 * finding, which is reported if the engine's class lacks the name too. */
Finding *lint_doubt(Lint *lint, MemberKind kind, const char *type, const LintScript *script,
                    const char *name);

void lint_files(Lint *lint, LintRules rules);
/* Reads it on first use. */
LintScript *lint_script(Lint *lint, const char *path);
/* That of a section's `script` property. NULL if it has none. */
LintScript *lint_attached_script(Lint *lint, const ResourceFile *file, const Section *section);
LintScript *lint_node_script(Lint *lint, SceneNode *node);
void lint_actions(Lint *lint);
bool lint_scenes(Lint *lint);
void lint_tracks(Lint *lint, SceneNode *player);

typedef enum {
    NODE_FOUND,
    NODE_MISSING,
    /* Outside the scene, inside one that cannot be read, or perhaps made by a script. */
    NODE_UNKNOWN,
} NodeSearch;

/* On a miss, `found` is the last node that was reached and `missing` the name after it. */
NodeSearch lint_find_node(Lint *lint, SceneNode *from, const char *path, SceneNode **found,
                          const char **missing);
const char *lint_suggest_child(Lint *lint, const SceneNode *parent, const char *name,
                               const char *otherwise);
/* lint_doubt for a node, or NULL if its class or script cannot be known. */
Finding *lint_doubt_member(Lint *lint, MemberKind kind, SceneNode *node, const char *name);
bool lint_is_plain_property(Span key);
