/* Which built-in target a function's machine is nearest to, and where that machine departs from it. */
#ifndef TOOLS_DRIVER_SYSTEMS_H
#define TOOLS_DRIVER_SYSTEMS_H

#include "targets/model/target.h"

/* What a module says of the machine that one function is for. Any of the strings may be NULL. */
struct machine_facts {
    const char *triple, *layout, *abi, *cpu, *features;
    bool uses_soft_float;
};

/* A system, a CPU or a feature that is not the built-in target's. */
struct departure {
    const char *family;
    bool (*applies)(const struct machine_facts *facts);
    const char *cause;       /* for messages, as in "the function is for <cause>"; NULL if no clause refuses */
    const char *clauses[10]; /* they go ahead of the target's */
    const char *lost_modes;  /* the types, by libgcc's names, whose routines give way to generated ones */
    const char *lost_libm;   /* the suffix of libm's routines for a type that is not its long double */
    bool loses_extras;
    bool counts_in_scalars; /* it has an instruction for ctpop, which beats the vector unit's way */
};

extern const struct departure departures[];
extern const size_t departure_count;

/* The built-in target with the fewest features for such a machine; NULL if there is none. */
const char *machine_family(lgl_context *context, const struct machine_facts *facts);
/* The nearest one of that family. */
const char *machine_target(const char *family, const struct machine_facts *facts);

#endif
