/* GMP, MPFR and Z3 cannot go on after an allocation has failed, so the process ends there, with status 1. */
#ifndef TOOLS_EVAL_NO_MEMORY_H
#define TOOLS_EVAL_NO_MEMORY_H

_Noreturn void exit_without_memory(void);
/* For MPFR too, and before either is used. Left alone, they abort. */
void exit_when_gmp_lacks_memory(void);

#endif
