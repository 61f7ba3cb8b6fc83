/* The headers' macros as functions, for callers in other languages. */
#include <legalize/legalize.h>

const char *lgl_version(void)
{
    return LGL_VERSION;
}

uint32_t lgl_version_number(void)
{
    return LGL_VERSION_NUMBER;
}

lgl_block lgl_no_block(void)
{
    return LGL_NO_BLOCK;
}

uint32_t lgl_undefined_lane(void)
{
    return LGL_UNDEFINED_LANE;
}
