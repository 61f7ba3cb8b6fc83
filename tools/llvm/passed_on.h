/* What the graph holds as text, only to choose targets and to give it back to LLVM: a module's CPU, features and ABI,
 * and the attributes that say how a function must be compiled. */
#ifndef TOOLS_LLVM_PASSED_ON_H
#define TOOLS_LLVM_PASSED_ON_H

#include "tools/llvm/source.h"

/* The module gets a CPU or features only if all its definitions have the same. */
void read_machine(struct bridge *bridge, lgl_module *module);
/* Less what the module says already. */
void read_attributes(lgl_module *module, LLVMValueRef function, struct symbol *symbol);

void write_abi(struct bridge *bridge, const lgl_module *module);
void write_attributes(const lgl_module *module, LLVMValueRef function, const struct symbol *symbol);

#endif
