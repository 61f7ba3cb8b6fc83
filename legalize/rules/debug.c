/* Debug values of illegal values. */
#include "legalize/rules/rule.h"

/* The variable reads as optimized out. */
void lower_debug_value(builder *b, const operation *o)
{
    rebuild(b, o, (value[]){o->in[0], undefined(b, b->target->widest)}, NULL);
}
