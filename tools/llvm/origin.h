/* A location's origin, for tools that know nothing else of LLVM. */
#ifndef TOOLS_LLVM_ORIGIN_H
#define TOOLS_LLVM_ORIGIN_H

/* Its name, or "". */
const char *origin_name(void *origin);

#endif
