#include "tools/llvm/origin.h"
#include "tools/llvm/source.h"

const char *origin_name(void *origin)
{
    return name_of(origin);
}
