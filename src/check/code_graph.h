/* A project's scripts and shaders, whatever compiling them loads, and the verdicts that still hold.
 * It errs towards too many edges: any word in a script that is a global name counts as a use. */
#pragma once

#include "project/usages.h"

typedef struct CodeFile CodeFile;
typedef VEC(CodeFile *) CodeFiles;

struct CodeFile {
    const char *path;
    /* A script, a shader, or a scene or resource with a built-in script. */
    bool has_code;
    /* Once it is outdated, evicting it is not enough. */
    bool needs_new_engine;
    CodeFiles needs;
    CodeFiles users;
    /* Changes with the file, and with what its names and UIDs lead to. */
    uint64_t stamp;
    /* Of a script, the part of that which its users can see. Otherwise 0. */
    uint64_t interface_stamp;

    bool judged;
    DiagnosticList diagnostics;
    /* It has an error, or needs a file that has. Its verdict then holds only among the same group
     * of such files, which is 0 for any other. */
    bool tainted;
    uint64_t group;
    /* The engine may hold an old version of it, or of something that it needs. */
    bool outdated;
    /* The last walk that came by. */
    uint64_t walk;
};

typedef struct {
    /* Where new verdicts go. */
    Arena *arena;
    /* The project's own code comes first, in path order. */
    CodeFiles files;
    size_t own_count;
    Map by_path;
    uint64_t index_version;
    /* Of the engine, and of the settings that bear on compiling. */
    uint64_t context;
    uint64_t engine_stamp;
    /* Some of its files are missing or hidden from the index, which would not see them change. */
    bool has_unwatched;
    uint64_t walks;
} CodeGraph;

/* Up to date, with the `extra` files in it too, and the call's alone. NULL on failure. */
CodeGraph *code_graph_get(Call *call, uint64_t engine_stamp, const StringList *extra);
/* Marks the file and all that need it. */
void code_graph_taint(Arena *arena, CodeFile *file);
/* Those files and all that they need, directly or not, the needed ones first. */
CodeFiles code_graph_closure(Arena *arena, CodeGraph *graph, const CodeFiles *files);
