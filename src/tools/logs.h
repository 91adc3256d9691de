/* What the tools that start a game and an editor share. */
#pragma once

#include "engine/session.h"

LogQuery logs_query(const LogFilter *filter);
/* The slot's process. NULL, with an error, if nothing was ever started in it. */
Process *logs_process(Call *call, SessionSlot slot);
