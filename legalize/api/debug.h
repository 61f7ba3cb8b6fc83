/* The handles of debug entries. */
#ifndef LEGALIZE_API_DEBUG_H
#define LEGALIZE_API_DEBUG_H

#include "legalize/api/call.h"

/* 0 stays 0. */
lgl_debug_entry entry_handle(lgl_context *context, type_id entry);
type_id entry_of_kind(lgl_context *context, lgl_debug_entry handle, const char *kind);

#endif
