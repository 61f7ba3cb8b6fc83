/* Debug values of illegal values. Each part describes its own fragment of the variable:
 *
 *     debug_value %wide variable !1         debug_value %low  variable !1 !DIExpression(DW_OP_LLVM_fragment, 0, 64)
 *                                           debug_value %high variable !1 !DIExpression(DW_OP_LLVM_fragment, 64, 64)
 *
 * Nothing here builds code, so a register's spare bits stay as they are and an expression tells the debugger to clear
 * them. What cannot be told is optimized out, explicitly, or an earlier value would show through. */
#include "dag/debug/debug.h"
#include "legalize/rules/lower.h"
#include "legalize/rules/rules.h"

#include <string.h>

enum { EXTENSION_WORDS = 10 };

/* A debug value that is being taken apart. */
struct described {
    builder *b;
    const operation *o;
    struct debug_use use;
    uint64_t bits;       /* of the variable, or of the fragment that it describes; 0 if unknown */
    uint64_t value_bits; /* of the operand */
};

/* Bits of the described range, in the order of memory. */
struct piece {
    uint64_t offset, bits;
};

static uint64_t least(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static bool is_illegal_leaf(const builder *b, value v)
{
    return node_at(b->f, v)->block == NO_BLOCK && !is_legal_type(b, type_of(b, v));
}

static void describe_by(const struct described *d, struct piece piece, value v, const uint64_t *words, uint32_t count)
{
    struct debug_use use = d->use;
    use.words = words;
    use.word_count = count;
    if (piece.bits != d->bits) {
        use.offset += piece.offset;
        use.bits = piece.bits;
    }
    operation changed = *d->o;
    changed.detail = debug_use_intern(d->b->f, &use);
    changed.in = (value[]){d->o->in[0], v};
    if (is_illegal_leaf(d->b, v))
        lower_debug_value(d->b, &changed);
    else
        build_operation(d->b, &changed, NULL);
}

static void describe(const struct described *d, struct piece piece, value v)
{
    describe_by(d, piece, v, d->use.words, d->use.word_count);
}

static void optimize_out(const struct described *d, struct piece piece)
{
    describe_by(d, piece, undefined(d->b, TYPE_PTR), NULL, 0);
}

/* DWARF computes in integers as wide as an address. */
static bool fits_dwarf_stack(const struct described *d, uint64_t bits)
{
    return bits <= least(d->b->target->pointer_bits, 64);
}

/* Writes an expression that extends the low bits of a register, and returns its length. */
static uint32_t spell_extension(uint64_t *words, uint64_t bits, enum extension extension)
{
    uint64_t sign = (uint64_t)1 << (bits - 1);
    const uint64_t all[] = {
        DW_OP_constu, low_bits_mask((uint32_t)bits), DW_OP_and, DW_OP_constu, sign, DW_OP_xor, DW_OP_constu, sign,
        DW_OP_minus};
    uint32_t count = extension == EXTEND_SIGN ? COUNT_OF(all) : 3;
    memcpy(words, all, count * sizeof *words);
    return count;
}

/* A piece whose register holds only its low `valid` bits, with `known` above them. */
static void describe_extended(const struct described *d, struct piece piece, value v, uint64_t valid,
                              enum extension known)
{
    bool is_signed = !d->use.bits && debug_variable_is_signed(d->b->context, d->use.variable);
    enum extension wanted = is_signed ? EXTEND_SIGN : EXTEND_ZERO;
    if (known & wanted && piece.bits <= target_bits(d->b->target, type_of(d->b, v))) {
        describe(d, piece, v);
    } else if (fits_dwarf_stack(d, piece.bits)) {
        uint64_t words[EXTENSION_WORDS];
        uint32_t count = spell_extension(words, valid, wanted);
        words[count++] = DW_OP_stack_value;
        describe_by(d, piece, v, words, count);
    } else {
        optimize_out(d, piece);
    }
}

/* The piece that holds a number's bits from `low` up. */
static struct piece numeric_piece(const struct described *d, uint64_t low, uint64_t most)
{
    uint64_t bits = least(most, d->bits - low);
    return (struct piece){d->b->target->big_endian ? d->bits - low - bits : low, bits};
}

/* The variable is the integer, cut or extended to its size. */
static void describe_limbs(const struct described *d, struct parts parts)
{
    const lgl_target *target = d->b->target;
    uint64_t step = target_bits(target, type_of(d->b, parts.at[0]));
    if (parts.count == 1 && step < target->pointer_bits)
        step = target->pointer_bits;
    uint64_t low = 0;
    for (uint32_t i = 0; i < parts.count && low < d->bits; i++, low += step) {
        struct piece piece = numeric_piece(d, low, step);
        if (piece.bits <= d->value_bits - low)
            describe(d, piece, parts.at[i]);
        else
            describe_extended(d, piece, parts.at[i], d->value_bits - low, parts.known);
    }
    if (low < d->bits)
        optimize_out(d, numeric_piece(d, low, UINT64_MAX));
}

/* The variable starts with the value's bytes, and the parts are those bytes in order. A debugger takes a piece that
 * is shorter than its register from the low end, which is where the first lanes are only in little-endian order. */
static void describe_lanes(const struct described *d, struct parts parts)
{
    type_id type = type_of(d->b, parts.at[0]);
    uint64_t step = target_bits(d->b->target, type);
    bool big_endian = d->b->target->big_endian;
    uint64_t offset = 0;
    for (uint32_t i = 0; i < parts.count && offset < d->bits; i++, offset += step) {
        struct piece piece = {offset, least(step, d->bits - offset)};
        if (piece.bits == step ? !big_endian || step % 8 == 0 : !big_endian && type_lanes(d->b, type))
            describe(d, piece, parts.at[i]);
        else
            optimize_out(d, piece);
    }
    if (offset < d->bits)
        optimize_out(d, (struct piece){offset, d->bits - offset});
}

/* The expression works on a promoted value once its spare bits are cleared. */
static void describe_computed(const struct described *d, struct parts parts)
{
    uint64_t *words = SCRATCH(d->b->context, uint64_t, EXTENSION_WORDS + (size_t)d->use.word_count);
    uint32_t count = spell_extension(words, d->value_bits, EXTEND_ZERO);
    memcpy(words + count, d->use.words, d->use.word_count * sizeof *words);
    describe_by(d, (struct piece){0, d->bits}, parts.at[0], words, count + d->use.word_count);
}

static bool can_describe(const struct described *d, enum action action, struct expression_facts facts)
{
    if (node_at(d->b->f, d->o->in[1])->op == OP_UNDEF || d->use.is_address || action == ACTION_PROMOTE_LANES)
        return false;
    if (facts.computes)
        return action == ACTION_PROMOTE && !facts.needs_own_type && fits_dwarf_stack(d, d->value_bits);
    return d->bits != 0;
}

void lower_debug_value(builder *b, const operation *o)
{
    type_id type = type_of(b, o->in[1]);
    enum action action = action_for(b, type);
    struct described d = {b, o, debug_use_at(b->f, o->detail), 0, target_bits(b->target, type)};
    d.bits = d.use.bits ? d.use.bits : debug_variable_bits(b->context, d.use.variable);
    struct expression_facts facts = expression_facts(&d.use);
    if (!can_describe(&d, action, facts))
        optimize_out(&d, (struct piece){0, d.bits});
    else if (facts.computes)
        describe_computed(&d, one_step_parts(b, o->in[1]));
    else if (action == ACTION_PROMOTE || action == ACTION_EXPAND)
        describe_limbs(&d, one_step_parts(b, o->in[1]));
    else
        describe_lanes(&d, one_step_parts(b, o->in[1]));
}
