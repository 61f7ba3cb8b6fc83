/* What an LLVM module says of the machines that its functions are for. The strings last as long as the bridge. */
#ifndef TOOLS_LLVM_MACHINE_H
#define TOOLS_LLVM_MACHINE_H

#include "dag/graph/module.h"
#include "tools/driver/systems.h"

struct bridge;

/* With the CPU and the features of its first definition, or else of its first declaration that has any. */
struct machine_facts bridge_facts(struct bridge *bridge);

/* After reading. Whether data or an alias holds the symbol's address. */
bool bridge_is_in_constant(const struct bridge *bridge, symbol_id symbol);

#endif
