/* Choosing targets for a module that names none, function by function. */
#ifndef TOOLS_DRIVER_CHOICE_H
#define TOOLS_DRIVER_CHOICE_H

#include "tools/driver/driver.h"
#include "tools/driver/systems.h"

struct bridge;

/* The writers and the evaluator know every operation. Returns the target. */
lgl_target *with_extras(lgl_target *target);

/* With the CPU and the features of its first definition. */
struct machine_facts module_facts(const lgl_module *module);

/* The target for such a machine, with its system's own calling convention. Fails if there is none. */
lgl_target *target_for_machine(lgl_context *context, const struct machine_facts *facts);

/* For a module that was read with the target of the facts, through the bridge unless that is NULL. A function whose
 * machine has another target gets it as its `own_target`, unless `keeps_one`. One is refused if it is defined with, or
 * calls by, a signature that would cross differently on its machine, and that other code can meet. */
void choose_for_functions(lgl_module *module, struct bridge *bridge, lgl_target *target,
                          const struct machine_facts *facts, bool keeps_one, struct refusal_listener *listener);

#endif
