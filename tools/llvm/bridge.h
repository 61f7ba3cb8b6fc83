/* The bridge between LLVM IR and the graph. It exists only if HAVE_LLVM is defined. Each function may `fail`. */
#ifndef TOOLS_LLVM_BRIDGE_H
#define TOOLS_LLVM_BRIDGE_H

#include "tools/driver/driver.h"

/* An LLVM module. Its context frees it if nobody else has. */
struct bridge;

/* Parses and verifies text or bitcode. The name is for messages, which start with it. */
struct bridge *bridge_parse(lgl_context *context, const char *name, const char *bytes, size_t size);
void bridge_free(struct bridge *bridge);

/* Before reading. `vscale` is 0 if it is not known. With a listener, reading and writing go on past a function that
 * they refuse, and nothing is written in the end. */
void bridge_configure(struct bridge *bridge, uint32_t vscale, struct refusal_listener *listener);
/* Of the functions that have a body, in the scratch arena. */
const char **bridge_function_names(struct bridge *bridge, uint32_t *count);
/* Before reading: the other functions become declarations, or go if nothing mentions them. */
void bridge_keep_only(struct bridge *bridge, const char *const *names, uint32_t count);

/* The module's triple and its data layout; or NULL. */
const char *bridge_triple(const struct bridge *bridge);
const char *bridge_layout(const struct bridge *bridge);

/* Builds the graph of every function, with illegal types as they are. The target, which may be NULL, gives the layout
 * if the module has none. Pass `whole` unless the result only goes back to bridge_write with this same bridge: without
 * it, data has no contents and foreign nodes cannot stand on their own. */
lgl_module *bridge_read(struct bridge *bridge, lgl_target *target, bool whole);

/* The instruction or constant that is a location's `origin`, cut short, in the scratch arena. It is slow. */
const char *bridge_quote(lgl_context *context, void *origin);

/* The module as LLVM text, which lasts as long as the context. If `bridge` is not NULL, the module was read from it,
 * and it is rewritten in place, once; all that the graph does not hold is kept. The target is the one that the module
 * was legalized for, or NULL if it was not. */
const char *bridge_write(struct bridge *bridge, lgl_module *module, lgl_target *target, size_t *size);
const char *bridge_write_bitcode(struct bridge *bridge, lgl_module *module, lgl_target *target, size_t *size);
/* Only rewrites the LLVM module. Returns false if the listener has heard of a refusal: then it is fit only to be freed.
 */
bool bridge_rewrite(struct bridge *bridge, lgl_module *module, lgl_target *target);

#endif
