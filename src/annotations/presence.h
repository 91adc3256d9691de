/* The editors and games in which a person can annotate now, by the files that they keep fresh. */
#pragma once

#include "base/call.h"
#include "generated/types.h"

bool presence_list(Call *call, PresenceList *presences);
bool presence_has_editor(const PresenceList *presences, const char *version);
