/* What the plugin's C++ shell asks of the bridge. */
#ifndef TOOLS_LLVM_PLUGIN_H
#define TOOLS_LLVM_PLUGIN_H

#include <llvm-c/Types.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The function's name and the instruction may each be NULL. */
typedef void plugin_complaint(LLVMModuleRef module, const char *function, LLVMValueRef instruction,
                              const char *message);

/* The target is a name or a path; with NULL, the module chooses. `vscale` is 0 if it is not known. Returns false after
 * any complaint, and then the module's functions may be half rewritten. */
bool legalize_in_place(LLVMModuleRef module, const char *target, unsigned vscale, plugin_complaint *complain);

#ifdef __cplusplus
}
#endif

#endif
