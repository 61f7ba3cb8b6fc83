/* The target that the backend asks the legalizer for: a z10 that lacks all that the backend does not know. */
#include "s390x/backend.h"

/* The emitters know one register for each of these types, and no others. */
static bool is_z10(lgl_target *machine)
{
    lgl_context *context = lgl_target_context(machine);
    lgl_type i32 = lgl_type_int(context, 32);
    return lgl_target_get(machine, LGL_TARGET_BIG_ENDIAN) && lgl_target_get(machine, LGL_TARGET_POINTER_BITS) == 64 &&
           lgl_target_has(machine, LGL_OP_ADD, lgl_type_int(context, 64)) &&
           lgl_target_has(machine, LGL_OP_CONST, lgl_type_simple(context, LGL_TYPE_FP128)) &&
           !lgl_target_has(machine, LGL_OP_CONST, lgl_type_vector(context, i32, 4));
}

static bool declare_lacks(lgl_target *target)
{
    lgl_context *context = lgl_target_context(target);
    for (lgl_op op = 0; op < LGL_OP_COUNT; op++)
        if (!knows_operation(op) && !lgl_op_is_base(op) && lgl_target_add_lack(target, op, 0) != LGL_OK)
            return false;
    lgl_type fp128 = lgl_type_simple(context, LGL_TYPE_FP128);
    /* The question is the target's first use, so it also fails if the description cannot work. */
    return lgl_target_add_lack(target, LGL_OP_FMA, fp128) == LGL_OK && lgl_target_has(target, LGL_OP_CONST, fp128);
}

static bool ask_for_shape(lgl_target *target)
{
    static const struct {
        lgl_target_property property;
        uint64_t value;
    } shape[] = {{LGL_TARGET_BLOCK_PARAMS, LGL_PARAMS_AS_COPIES},
                 {LGL_TARGET_NO_LIFETIMES, 1},
                 {LGL_TARGET_SLOT_ALIGN, WORD},
                 {LGL_TARGET_VA_LIST_BYTES, 32},
                 {LGL_TARGET_INLINE_MEMORY_BYTES, 32}};
    for (size_t i = 0; i < sizeof shape / sizeof *shape; i++)
        if (lgl_target_set(target, shape[i].property, shape[i].value) != LGL_OK)
            return false;
    return true;
}

lgl_target *s390x_target(lgl_target *machine)
{
    if (!is_z10(machine)) {
        lgl_context_report(lgl_target_context(machine), LGL_ERROR_UNSUPPORTED,
                           "the backend writes assembly for a z10 alone: use the target 's390x'");
        return NULL;
    }
    lgl_target *target = lgl_target_copy(machine);
    if (target && ask_for_shape(target) && declare_lacks(target))
        return target;
    lgl_target_free(target);
    return NULL;
}
