/* Every place where a file names another: by path, by UID, or by a class's or autoload's name. */
#pragma once

#include "project/classes.h"

typedef enum {
    SPELLED_WHOLE, /* res://… or uid://… */
    SPELLED_FROM_HOLDER,
    SPELLED_FROM_ROOT,
    SPELLED_AS_URI, /* from the holder, with %20 for a space */
} Spelling;

typedef struct {
    ReferenceKind kind;
    /* The path is in res:// form, or NULL where only a UID is given. */
    FileReference reference;
    size_t line; /* 0 in a binary file */
    /* Where the path is in the file, and how it is written there. */
    size_t offset;
    size_t length;
    Spelling spelling;
    const char *apostrophe;
    /* As in "res://level" + number, which need not lead into a folder of that name. */
    bool name_goes_on;
} Usage;

typedef struct {
    const char *name;
    size_t line;
} NameUsage;

typedef struct Usages {
    VEC(Usage) paths;
    /* Whatever might be a global name: each line of a capitalised one, the first of any other. */
    VEC(NameUsage) names;
    /* Of a script: see script_interface_fingerprint. */
    uint64_t interface_fingerprint;
    bool has_built_in_script;
    /* As in preload(FOLDER + "a.gd"). */
    bool has_computed_preload;
    bool unreadable;
} Usages;

/* Whether a file of that kind is text that can name others. */
bool usages_are_in_text(const char *path);
Usages usages_scan(Arena *arena, const char *path, Span text);
/* Read on first use. A binary resource is unreadable until an engine has listed its own. */
const Usages *index_usages(Index *index, IndexedFile *file);

/* The path of the file that Godot would load, or else what is written. Lasts until a refresh. */
const char *usage_target(Index *index, const Usage *usage);
/* Whether the engine loads the target before the holder can be used. */
bool usage_is_dependency(const Usage *usage);
/* A sidecar's mention of its own asset, or of what the import made. */
bool usage_is_import_record(const char *holder, const Usage *usage);
/* Whether it is computed, and might come out as that file or a file in that folder. */
bool usage_may_reach(const Usage *usage, const char *path);
/* Copies the strings. */
Reference usage_describe(Arena *arena, const char *holder, const Usage *usage, const char *target);
