/* The few functions of LLVM's C++ API that the C API has no counterpart of, by their names in the library. */
#ifndef TOOLS_LLVM_MANGLED_H
#define TOOLS_LLVM_MANGLED_H

#include <llvm-c/Types.h>
#include <stdbool.h>

/* llvm::GlobalAlias::eraseFromParent */
void erase_alias(LLVMValueRef alias) __asm__("_ZN4llvm11GlobalAlias15eraseFromParentEv");

/* llvm::install_bad_alloc_error_handler */
void install_bad_alloc_handler(void (*handler)(void *user, const char *reason, bool crash_report),
                               void *user) __asm__("_ZN4llvm31install_bad_alloc_error_handlerEPFvPvPKcbES0_");
/* llvm::install_out_of_memory_new_handler, which sends a failed `new` to that handler */
void install_new_handler(void) __asm__("_ZN4llvm33install_out_of_memory_new_handlerEv");

#endif
