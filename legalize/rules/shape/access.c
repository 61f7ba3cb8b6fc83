/* The shapes of memory operations: small copies, narrow accesses, and the stack. */
#include "legalize/rules/memory/memory.h"
#include "legalize/rules/shape/shape.h"

#include <string.h>

/* LLVM's intrinsics that only tell an optimizer something. One that gives a value gives back its operand. */
value drop_hint(builder *b, const operation *o)
{
    static const char *const hints[] = {"llvm.lifetime.",
                                        "llvm.invariant.",
                                        "llvm.experimental.noalias.scope.decl",
                                        "llvm.sideeffect",
                                        "llvm.var.annotation",
                                        "llvm.prefetch",
                                        "llvm.arithmetic.fence",
                                        "llvm.launder.invariant.group",
                                        "llvm.strip.invariant.group"};
    const char *name = blob_at(b->f, o->detail).bytes;
    for (size_t i = 0; i < COUNT_OF(hints) && o->result_count < 2; i++) {
        if (strncmp(name, hints[i], strlen(hints[i])) != 0)
            continue;
        if (!o->result_count)
            return b->chain;
        return o->count && type_of(b, o->in[0]) == o->types[0] ? o->in[0] : zero(b, o->types[0]);
    }
    return 0;
}

value copy_list(builder *b, const operation *o)
{
    union access access = natural_access(b, TYPE_PTR);
    access.source_align_log2 = access.align_log2;
    if (o->op == OP_VA_COPY)
        build(b, OP_MEMCPY, TYPE_NONE, 0, access.detail, o->in[0], o->in[1],
              constant(b, address_type(b), b->target->shape.va_list_bytes));
    return b->chain;
}

static value repeated_byte(builder *b, value x, type_id type)
{
    x = resize(b, resize(b, x, TYPE_I8, EXTEND_ZERO), type, EXTEND_ZERO);
    for (uint32_t bits = 8; bits < type_bits(b, type); bits *= 2)
        x = bit_or(b, x, shift_left(b, x, bits));
    return x;
}

/* The largest piece that is aligned, and fits both a register and what is left. */
static type_id piece_type(builder *b, uint64_t left, uint32_t align_log2)
{
    uint32_t most_log2 = log2_floor(type_bits(b, b->target->widest) / 8);
    return type_int(b->context, 8U << smaller(smaller(log2_floor(left), align_log2), most_log2));
}

/* All is read before any is written, which serves a move too. */
value inline_memory(builder *b, const operation *o)
{
    union access given = {.detail = o->detail};
    uint64_t size;
    if (given.is_volatile || !is_small_constant(b, o->in[2], &size) || size > b->target->shape.inline_memory_bytes)
        return 0;
    union access access = {.detail = 0};
    access.align_log2 =
        (o->op == OP_MEMSET ? given.align_log2 : smaller(given.align_log2, given.source_align_log2)) & 63;
    id_list pieces = {0};
    for (uint64_t done = 0; done < size; done += bits_of(b, pieces.items[pieces.count - 1]) / 8) {
        type_id type = piece_type(b, size - done, access.align_log2);
        value piece = o->op == OP_MEMSET ? repeated_byte(b, o->in[1], type)
                                         : load(b, type, offset_address(b, o->in[1], done), access_at(access, done));
        SCRATCH_PUSH(b->context, pieces, piece);
    }
    for (uint32_t i = 0, done = 0; i < pieces.count; done += bits_of(b, pieces.items[i++]) / 8)
        store(b, offset_address(b, o->in[0], done), pieces.items[i], access_at(access, done));
    return b->chain;
}

/* An exchange that cannot fail spuriously has succeeded exactly when it found what was expected. */
value compare_exchanged(builder *b, const operation *o)
{
    union access access = {.detail = o->detail};
    access.weak = 0;
    operation strong = *o;
    strong.detail = access.detail;
    value old = first_of(b, rebuild(b, &strong, o->in, o->types));
    value expected = access.narrow ? low_bits(b, o->in[1], 8 * narrow_bytes(access)) : o->in[1];
    return both(b, old, flag(b, o->types[1], TEST_EQ, old, expected));
}

value move_slot(builder *b, const operation *o)
{
    if (!b->block)
        return 0;
    builder_enter(b, 0);
    return rebuild(b, o, o->in, o->types);
}

value align_by_hand(builder *b, const operation *o)
{
    union access access = {.detail = o->detail};
    uint64_t align = (uint64_t)1 << access.align_log2, given = b->target->shape.slot_align;
    if (align <= given)
        return 0;
    access.align_log2 = log2_floor(given) & 63;
    value size = add(b, o->in[0], number(b, o->in[0], align - given));
    value room = build(b, o->op, o->types[0], 0, access.detail, size, 0, 0);
    value address = cast(b, OP_PTRTOINT, b->target->offset_type, room);
    return binary(b, OP_PTRADD, room, low_bits(b, negate(b, address), log2_floor(align)));
}

/* 0 unless it has exactly one. */
static node_id only_user(const builder *b, value v)
{
    node_id user = 0;
    FOR_EACH_USE (b->f, use, v) {
        if (node_at(b->f, use_at(b->f, use)->user)->op == OP_DEBUG_VALUE)
            continue;
        if (user)
            return 0;
        user = use_at(b->f, use)->user;
    }
    return user;
}

static bool shifts_by(const builder *b, node_id node, enum op op, uint64_t amount)
{
    uint64_t count;
    return node_at(b->f, node)->op == op && is_small_constant(b, operand(b->f, node, 1), &count) && count == amount;
}

/* The node that extends the low `bits` of a load with their sign, if nothing else needs the load; or 0. */
static node_id sign_extension_of(const builder *b, value loaded, uint32_t bits)
{
    node_id user = only_user(b, loaded);
    uint32_t spare = bits_of(b, loaded) - bits;
    if (shifts_by(b, user, OP_SHL, spare) && shifts_by(b, only_user(b, user), OP_ASHR, spare))
        return only_user(b, user);
    const struct node *node = node_at(b->f, user);
    return (node->op == OP_SEXT && !spare) || (node->op == OP_SEXT_LOW && node->detail == bits) ? user : 0;
}

/* The old nodes stay until the sweep, which sees to their debug values. */
static void fuse_extension(builder *b, node_id loaded, const operation *o, union access access)
{
    node_id extension = sign_extension_of(b, loaded, 8 * narrow_bytes(access));
    enum op op = extension ? OP_LOAD_SIGNED : OP_LOAD;
    if (!extension && node_at(b->f, only_user(b, loaded))->op == OP_ZEXT)
        extension = only_user(b, loaded);
    if (!extension)
        return;
    value fused = build(b, op, type_of(b, extension), 0, access.detail, o->in[0], 0, 0);
    replace_all_uses(b->f, node_at(b->f, loaded)->next_result, b->chain);
    replace_all_uses(b->f, extension, fused);
}

value define_signed_load(builder *b, const operation *o)
{
    union access access = {.detail = o->detail};
    type_id narrow = type_int(b->context, 8 * (uint64_t)narrow_bytes(access));
    access.narrow = 0;
    return resize(b, load(b, narrow, o->in[0], access), o->types[0], EXTEND_SIGN);
}

void fuse_access(builder *b, node_id node)
{
    operation o = operation_at(b, node);
    union access access = {.detail = o.detail};
    type_id type = o.op == OP_LOAD ? o.types[0] : type_of(b, o.in[1]);
    if (b->target->shape.narrow_accesses != NARROW_FUSED || !is_integer(b, type) || type_lanes(b, type) ||
        access.ordering || access.is_volatile)
        return;
    if (!access.narrow)
        access.narrow = (log2_floor(type_bits(b, type) / 8) + 1) & 15;
    if (o.op == OP_LOAD) {
        fuse_extension(b, node, &o, access);
    } else if (node_at(b->f, o.in[1])->op == OP_TRUNC) {
        store(b, o.in[0], operand(b->f, o.in[1], 0), access);
        replace_all_uses(b->f, node, b->chain);
        node_delete(b->f, node);
    }
}

/* The aligned word that holds some bytes, and how far up in it they lie. */
struct in_word {
    value address, shift;
    union access access;
};

static struct in_word word_around(builder *b, type_id word, value address, union access access)
{
    uint32_t size = type_bits(b, word) / 8;
    value offset = zero(b, b->target->offset_type);
    if (access.align_log2 < log2_floor(size))
        offset = low_bits(b, cast(b, OP_PTRTOINT, b->target->offset_type, address), log2_floor(size));
    value byte = resize(b, offset, word, EXTEND_ZERO);
    if (b->target->big_endian)
        byte = bit_xor(b, byte, constant(b, word, size - narrow_bytes(access)));
    access.align_log2 = log2_floor(size) & 63;
    access.narrow = 0;
    value start = binary(b, OP_PTRADD, address, negate(b, offset));
    return (struct in_word){start, shift_left(b, byte, 3), access};
}

/* Loads if `x` is 0. The bytes lie within one word. */
static value access_in_word(builder *b, type_id word, value address, value x, union access access)
{
    uint32_t bits = 8 * narrow_bytes(access);
    struct in_word in = word_around(b, word, address, access);
    value whole = unary(b, OP_FREEZE, load(b, word, in.address, in.access));
    if (!x)
        return low_bits(b, binary(b, OP_LSHR, whole, in.shift), bits);
    value kept = bit_and(b, whole, bit_not(b, binary(b, OP_SHL, constant_ones(b, word, 0, bits), in.shift)));
    value piece = low_bits(b, unary(b, OP_FREEZE, resize(b, x, word, EXTEND_ZERO)), bits);
    store(b, in.address, bit_or(b, kept, binary(b, OP_SHL, piece, in.shift)), in.access);
    return b->chain;
}

static type_id register_of_at_least(builder *b, uint32_t bits)
{
    while (!target_holds(b->target, type_int(b->context, bits)))
        bits *= 2;
    return type_int(b->context, bits);
}

static value access_whole(builder *b, const operation *o, type_id type, union access access)
{
    value in[] = {o->in[0], 0, 0};
    for (uint32_t i = 1; i < o->count; i++)
        in[i] = resize(b, o->in[i], type, EXTEND_ZERO);
    operation whole = *o;
    access.narrow = 0;
    whole.detail = access.detail;
    value made = rebuild(b, &whole, in, (type_id[]){type, o->result_count > 1 ? o->types[1] : TYPE_NONE});
    if (!o->result_count)
        return b->chain;
    value second = second_of(b, made);
    return both(b, resize(b, first_of(b, made), o->types[0], EXTEND_ZERO), second);
}

/* Bytes that may straddle two words go by halves. */
static value access_by_halves(builder *b, const operation *o, union access access)
{
    uint32_t half = narrow_bytes(access) / 2;
    access.narrow = (access.narrow - 1U) & 15;
    value result = 0;
    for (uint32_t offset = 0; offset <= half; offset += half) {
        uint32_t shift = 8 * (b->target->big_endian ? half - offset : offset);
        value in[] = {offset_address(b, o->in[0], offset), 0};
        in[1] = o->op == OP_STORE ? shift_right(b, o->in[1], shift) : 0;
        value piece = widen_access(
            b, &(operation){o->op, 0, access_at(access, offset).detail, o->count, o->result_count, in, o->types});
        piece = o->op == OP_LOAD ? shift_left(b, piece, shift) : piece;
        result = result && o->op == OP_LOAD ? bit_or(b, result, piece) : piece;
    }
    return result;
}

value widen_access(builder *b, const operation *o)
{
    union access access = {.detail = o->detail};
    if (b->target->shape.narrow_accesses != NARROW_NEVER || !access.narrow)
        return 0;
    type_id word = register_of_at_least(b, 8 * narrow_bytes(access));
    if (type_bits(b, word) == 8 * narrow_bytes(access))
        return access_whole(b, o, word, access);
    if (access.is_volatile || (access.ordering && o->op != OP_LOAD))
        refuse(b, o, "it is volatile or atomic, and the target can only access a whole word around it");
    if (access.align_log2 < log2_floor(narrow_bytes(access)))
        return access_by_halves(b, o, access);
    if (o->op == OP_STORE)
        return access_in_word(b, word, o->in[0], o->in[1], access);
    return resize(b, access_in_word(b, word, o->in[0], 0, access), o->types[0], EXTEND_ZERO);
}
