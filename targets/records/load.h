/* Targets from their descriptions, and back. Each target returned here is finished, and is the caller's to free
 * (target_free), or else its context's. All of these fail, with the reason, rather than return NULL. */
#ifndef TARGETS_LOAD_H
#define TARGETS_LOAD_H

#include "dag/support/text.h"
#include "targets/model/target.h"

/* The name of a built-in target, or NULL past the last. */
const char *target_builtin_name(size_t index);
lgl_target *target_builtin(lgl_context *context, const char *name);
/* The same from its description, as the build does to make its table. */
lgl_target *target_parse_builtin(lgl_context *context, size_t index);

/* A description's one `Target` def. `path` names the text in messages, and includes are sought beside it. */
lgl_target *target_from_text(lgl_context *context, const char *path, const char *text, size_t length);
/* From a file if the argument ends in ".td" or holds a slash; otherwise built in. */
lgl_target *target_load(lgl_context *context, const char *name_or_path);

/* Appends a description that includes nothing, and that target_from_text reads as an equal target. */
void target_write(struct text *text, const lgl_target *target);
/* Appends any description's defs, in the shape of `llvm-tblgen --dump-json`. */
void description_write_json(struct text *json, const char *path, const char *text, size_t length);

#endif
