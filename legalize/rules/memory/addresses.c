/* Addresses, their arithmetic, and room on the stack. */
#include "legalize/rules/rules.h"

type_id address_type(builder *b)
{
    return type_int(b->context, larger(b->target->pointer_bits, type_bits(b, b->target->offset_type)));
}

value offset_address(builder *b, value address, uint64_t bytes)
{
    return bytes ? binary(b, OP_PTRADD, address, constant(b, address_type(b), bytes)) : address;
}

union access access_at(union access access, uint64_t bytes)
{
    if (bytes)
        access.align_log2 = smaller(access.align_log2, (uint32_t)__builtin_ctzll(bytes)) & 63;
    return access;
}

union access natural_access(builder *b, type_id type)
{
    union access access = {.detail = 0};
    access.align_log2 = log2_floor(abi_alignment(b->target, type)) & 63;
    return access;
}

union access narrow_access(builder *b, union access access, type_id type, uint32_t bytes)
{
    access.narrow = (8 * bytes < type_bits(b, type) ? log2_floor(bytes) + 1 : 0) & 15;
    return access;
}

bool can_reserve(builder *b, uint64_t bytes)
{
    return bytes <= low_bits_mask(type_bits(b, b->target->offset_type));
}

value stack_slot(builder *b, uint64_t bytes, union access access)
{
    type_id type = b->target->offset_type;
    if (!can_reserve(b, bytes))
        fail(b->context, LGL_ERROR_UNSUPPORTED, "a temporary of %llu bytes is more than %s can address",
             (unsigned long long)bytes, b->target->name);
    return build(b, OP_SLOT, TYPE_PTR, 0, access.detail, constant(b, type, bytes), 0, 0);
}

value slot_for(builder *b, type_id type)
{
    uint64_t align = abi_alignment(b->target, type);
    return stack_slot(b, ((target_bits(b->target, type) + 7) / 8 + align - 1) / align * align, natural_access(b, type));
}

value through_memory(builder *b, value x, type_id type)
{
    value slot = slot_for(b, type);
    store(b, slot, x, natural_access(b, type));
    return load(b, type, slot, natural_access(b, type));
}

value lower_reservation(builder *b, const operation *o)
{
    type_id offset = b->target->offset_type;
    uint64_t size = low_bits_mask(bits_of(b, o->in[0]));
    is_small_constant(b, o->in[0], &size);
    if (address_type(b) != offset && !can_reserve(b, size))
        refuse(b, o, "no register holds its size");
    return rebuild(b, o, (value[]){in_register(b, o->in[0], offset, EXTEND_ZERO)}, o->types);
}

/* A constant may be cut to a register if extending it again restores it. */
static bool fits_offset(builder *b, value x)
{
    type_id offset = b->target->offset_type;
    return bits_of(b, x) <= type_bits(b, offset) ||
           (is_constant(b, x) && resize(b, resize(b, x, offset, EXTEND_ANY), type_of(b, x), EXTEND_SIGN) == x);
}

/* Offsets and addresses are computed in the target's offset type. If that cannot hold an address, a pointer and its
 * limbs change places in memory. */
value lower_pointer_operation(builder *b, const operation *o)
{
    type_id offset = b->target->offset_type;
    value x = o->in[0];
    uint64_t pointer_bits = target_bits(b->target, o->op == OP_PTRTOINT ? type_of(b, x) : o->types[0]);
    type_id address = pointer_bits > type_bits(b, offset) ? type_int(b->context, pointer_bits) : offset;
    if (o->op == OP_PTRADD && (address == offset || fits_offset(b, o->in[1])))
        return build(b, OP_PTRADD, o->types[0], o->flags, 0, x, in_register(b, o->in[1], offset, EXTEND_SIGN), 0);
    if (o->op == OP_PTRADD)
        return cast(b, OP_INTTOPTR, o->types[0],
                    add(b, cast(b, OP_PTRTOINT, address, x), resize(b, o->in[1], address, EXTEND_SIGN)));
    if (o->op == OP_INTTOPTR)
        return address == offset ? cast(b, OP_INTTOPTR, o->types[0], in_register(b, x, offset, EXTEND_ZERO))
                                 : through_memory(b, resize(b, x, address, EXTEND_ZERO), o->types[0]);
    x = address == offset ? cast(b, OP_PTRTOINT, offset, x) : through_memory(b, x, address);
    return resize(b, x, o->types[0], EXTEND_ZERO);
}
