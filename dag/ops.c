/* The op table as data. */
#include "dag/ops.h"

#include <string.h>

/* The table's short words for traits. */
enum {
    BASE = TRAIT_BASE,
    DERIVED = TRAIT_DERIVED,
    INTERNAL = TRAIT_INTERNAL,
    UNIQUE = TRAIT_UNIQUE,
    EFFECT = TRAIT_CHAINED | TRAIT_UNIQUE,
    ENDS = EFFECT | TRAIT_TERMINATOR,
    COMMUTES = TRAIT_COMMUTES,
    SHIFTS = TRAIT_SHIFTS,
    LIBM = TRAIT_LIBM
};

const struct op_info op_table[OP_COUNT] = {
#define LGL_OP(name, text, shape, op_class, detail, extension, traits, stem)                                           \
    {text, stem, SHAPE_##shape, CLASS_##op_class, DETAIL_##detail, EXTEND_##extension, traits},
#include <legalize/ops.def>
#undef LGL_OP
};

enum op op_named(const char *name, size_t length)
{
    enum op op = 0;
    while (op < OP_COUNT && (strncmp(op_table[op].name, name, length) != 0 || op_table[op].name[length]))
        op++;
    return op;
}
