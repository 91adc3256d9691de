/* Changes many files, or none. A journal in the project's data folder says how to undo the change,
 * and is removed once it is complete. */
#pragma once

#include "project/source.h"

typedef struct {
    Source source;
    Span content;
} Rewrite;

typedef struct {
    const char *from;
    const char *to;
} Rename;

/* The rewrites come first, so they name files by their old paths. */
typedef struct {
    VEC(Rewrite) rewrites;
    VEC(Rename) renames;
} Transaction;

/* The call must hold the project's lock. An open editor is the caller's to ask and to tell. */
bool transaction_commit(Call *call, const Transaction *transaction, const char *data_folder);
/* Undoes one whose server died. */
bool transaction_recover(Call *call);
