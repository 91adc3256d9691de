/* Faults that no compiler sees. A rule stays silent wherever the game could be right. */
#pragma once

#include "base/call.h"
#include "generated/types.h"

typedef uint32_t LintRules;

#define LINT_BIT(rule) ((LintRules)1 << (rule))

/* The findings of at least those rules in the whole project: errors first, then by file and line.
 * They are kept until a file changes. NULL on failure. */
const FindingList *lint_run(Call *call, LintRules rules);
