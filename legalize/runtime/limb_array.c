/* Arrays of limbs on the stack, through which one routine serves every width. */
#include "legalize/rules/rules.h"

bool fits_limb_array(builder *b, uint32_t count)
{
    return can_reserve(b, 2 * (uint64_t)count * bytes_in_limb(b));
}

value array_offset(builder *b, uint32_t count)
{
    return constant(b, b->target->offset_type, (uint64_t)count * bytes_in_limb(b));
}

value array_address(builder *b, value base, value offset, int32_t more)
{
    value address = offset ? binary(b, OP_PTRADD, base, offset) : base;
    value distance = array_offset(b, (uint32_t)(more < 0 ? -more : more));
    return binary(b, OP_PTRADD, address, more < 0 ? negate(b, distance) : distance);
}

value read_limb(builder *b, value base, value offset, int32_t more)
{
    return load(b, b->target->widest, array_address(b, base, offset, more), natural_access(b, b->target->widest));
}

void write_limb(builder *b, value base, value offset, int32_t more, value x)
{
    store(b, array_address(b, base, offset, more), x, natural_access(b, b->target->widest));
}

value limb_array(builder *b, uint32_t count)
{
    return stack_slot(b, (uint64_t)count * bytes_in_limb(b), natural_access(b, b->target->widest));
}
