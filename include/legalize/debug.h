/* Debug information in full: entries with the kinds and fields of LLVM's metadata, as .dag text has them. For lines
 * and named variables alone, lgl_set_location and lgl_debug_value in graph.h are enough. */
#ifndef LGL_DEBUG_H
#define LGL_DEBUG_H

#include <legalize/graph.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Makes entries from lines such as `!0 = !DIFile(filename: "a.c", directory: "")`, which may refer to each other in any
 * order. Stores entry !n at `entries[n]` for each n below `room`, or 0 if there is none. */
LGL_API lgl_status lgl_debug_parse(lgl_module *module, const char *text, size_t length, lgl_debug_entry *entries,
                                   size_t room);

typedef struct lgl_debug_field {
    const char *name; /* empty in a list */
    const char *text; /* as LLVM spells it; NULL for a reference */
    lgl_debug_entry reference;
} lgl_debug_field;

/* Such as "DIFile"; empty for a list. The strings of an entry last as long as the context. */
LGL_API const char *lgl_debug_kind(lgl_context *context, lgl_debug_entry entry);
LGL_API bool lgl_debug_is_distinct(lgl_context *context, lgl_debug_entry entry);
/* Stores at most `room` of them, and returns how many there are. */
LGL_API size_t lgl_debug_fields(lgl_context *context, lgl_debug_entry entry, lgl_debug_field *fields, size_t room);

/* As lgl_set_location, in a subprogram, a lexical block, a DILocation of inlined code, or a DIFile. */
LGL_API lgl_status lgl_set_scope(lgl_function *function, lgl_debug_entry scope, uint32_t line, uint32_t column);
/* As lgl_debug_value, for a DILocalVariable. lgl_node_info explains the fragment and the expression. */
LGL_API lgl_status lgl_debug_variable(lgl_function *function, lgl_debug_entry variable, lgl_fragment fragment,
                                      const uint64_t *expression, size_t count, lgl_value value);

#ifdef __cplusplus
}
#endif

#endif
