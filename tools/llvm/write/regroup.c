/* A helper for each operation of a vector unit that LLVM has no instruction for. Each is spelled in the way that
 * LLVM's backends know as that one instruction. */
#include "tools/llvm/write/regroup.h"

/* A helper's body as it is written. */
struct helper_body {
    struct writer *w;
    struct regrouping r;
    uint32_t detail;
    LLVMValueRef in[1 + MOST_INTERLEAVED];
    LLVMTypeRef result;
    bool by_signs; /* its mask's lanes are zero or all ones, so their signs tell */
};

static unsigned lane_count_of(LLVMValueRef x)
{
    return LLVMGetVectorSize(LLVMTypeOf(x));
}

static unsigned lane_width(LLVMTypeRef vector)
{
    return LLVMGetIntTypeWidth(LLVMGetElementType(vector));
}

/* `count` lanes of x and then y, from `first` on and `stride` apart. y may be NULL. */
static LLVMValueRef pick_lanes(struct writer *w, LLVMValueRef x, LLVMValueRef y, unsigned first, unsigned count,
                               unsigned stride)
{
    if (count == lane_count_of(x) && !first && stride == 1)
        return x;
    LLVMTypeRef index = integer_type(w, 32);
    LLVMValueRef *mask = SCRATCH(w->context, LLVMValueRef, count);
    for (unsigned i = 0, lane = first; i < count; i++, lane += stride)
        mask[i] = y || lane < lane_count_of(x) ? LLVMConstInt(index, lane, false) : LLVMGetPoison(index);
    return LLVMBuildShuffleVector(w->builder, x, y ? y : LLVMGetPoison(LLVMTypeOf(x)), LLVMConstVector(mask, count),
                                  "");
}

static LLVMValueRef call_on(struct writer *w, const char *intrinsic, LLVMValueRef x, LLVMValueRef y)
{
    return call_intrinsic(w, intrinsic, &(LLVMTypeRef){LLVMTypeOf(x)}, 1, (LLVMValueRef[]){x, y}, y ? 2 : 1);
}

static LLVMValueRef spell_widening(const struct helper_body *s, LLVMValueRef x, unsigned first, unsigned stride)
{
    x = pick_lanes(s->w, x, NULL, first, LLVMGetVectorSize(s->result), stride);
    return LLVMBuildCast(s->w->builder, opcode_for_op(s->r.op), x, s->result, "");
}

static LLVMValueRef spell_product(const struct helper_body *s, unsigned first, unsigned stride)
{
    LLVMValueRef x = spell_widening(s, s->in[0], first, stride);
    return LLVMBuildMul(s->w->builder, x, spell_widening(s, s->in[1], first, stride), "");
}

static LLVMValueRef spell_pack(const struct helper_body *s)
{
    struct writer *w = s->w;
    LLVMValueRef x = pick_lanes(w, s->in[0], s->in[1], 0, LLVMGetVectorSize(s->result), 1);
    if (s->r.to) {
        LLVMTypeRef type = LLVMTypeOf(x), lane = LLVMGetElementType(type);
        unsigned magnitude = lane_width(s->result) - (s->r.to == EXTEND_SIGN);
        uint64_t *words = SCRATCH_ZEROED(w->context, uint64_t, magnitude / 64 + 1);
        for (unsigned i = 0; i <= magnitude / 64; i++)
            words[i] = low_bits_mask(magnitude - 64 * i);
        LLVMValueRef most = splat(w, type, LLVMConstIntOfArbitraryPrecision(lane, magnitude / 64 + 1, words));
        x = call_on(w, s->r.from == EXTEND_SIGN ? "llvm.smin" : "llvm.umin", x, most);
        if (s->r.from == EXTEND_SIGN)
            x = call_on(w, "llvm.smax", x, s->r.to == EXTEND_SIGN ? LLVMConstNot(most) : LLVMConstNull(type));
    }
    return LLVMBuildCast(w->builder, opcode_for_op(s->r.op), x, s->result, "");
}

static LLVMValueRef spell_differences(struct helper_body *s)
{
    struct writer *w = s->w;
    LLVMValueRef greater = call_on(w, "llvm.umax", s->in[0], s->in[1]);
    LLVMValueRef distances = LLVMBuildSub(w->builder, greater, call_on(w, "llvm.umin", s->in[0], s->in[1]), "");
    unsigned group = lane_count_of(distances) / LLVMGetVectorSize(s->result);
    LLVMValueRef sum = spell_widening(s, distances, 0, group);
    for (unsigned i = 1; i < group; i++)
        sum = LLVMBuildAdd(w->builder, sum, spell_widening(s, distances, i, group), "");
    return sum;
}

static LLVMValueRef spell_signs(const struct helper_body *s)
{
    struct writer *w = s->w;
    LLVMValueRef signs = LLVMBuildICmp(w->builder, LLVMIntSLT, s->in[0], LLVMConstNull(LLVMTypeOf(s->in[0])), "");
    if (s->r.form == REGROUP_SIGNS)
        return LLVMBuildBitCast(w->builder, signs, integer_type(w, lane_count_of(signs)), "");
    return call_on(w, intrinsic_for(s->r.op, true)->name, signs, NULL);
}

static LLVMValueRef spell_regrouping(struct helper_body *s)
{
    switch (s->r.form) {
    case REGROUP_WIDEN: return spell_widening(s, s->in[0], s->detail, 1);
    case REGROUP_PRODUCT: return spell_product(s, s->detail, 1);
    case REGROUP_PACK: return spell_pack(s);
    case REGROUP_DOT: {
        LLVMValueRef even = spell_product(s, 0, 2);
        return LLVMBuildAdd(s->w->builder, even, spell_product(s, 1, 2), "");
    }
    case REGROUP_DIFFERENCES: return spell_differences(s);
    case REGROUP_FOLD: return fit(s->w, call_on(s->w, intrinsic_for(s->detail, true)->name, s->in[0], NULL), s->result);
    default: return fit(s->w, spell_signs(s), s->result);
    }
}

static LLVMValueRef with_access(const struct helper_body *s, LLVMValueRef moved)
{
    union access access = {.detail = s->detail};
    LLVMSetAlignment(moved, 1U << (access.align_log2 < 31 ? access.align_log2 : 31));
    LLVMSetVolatile(moved, access.is_volatile != 0);
    return moved;
}

static LLVMValueRef spell_load(const struct helper_body *s, LLVMTypeRef vector, unsigned count)
{
    return with_access(s,
                       LLVMBuildLoad2(s->w->builder, LLVMVectorType(LLVMGetElementType(vector), count), s->in[0], ""));
}

static LLVMValueRef spell_store(const struct helper_body *s, LLVMValueRef x)
{
    with_access(s, LLVMBuildStore(s->w->builder, x, s->in[0]));
    return NULL;
}

static LLVMValueRef spell_low_access(const struct helper_body *s)
{
    LLVMTypeRef vector = s->in[1] ? LLVMTypeOf(s->in[1]) : s->result;
    uint64_t bits = 8 * (uint64_t)narrow_bytes((union access){.detail = s->detail});
    unsigned count = (unsigned)(bits / LLVMSizeOfTypeInBits(s->w->bridge->layout, LLVMGetElementType(vector)));
    if (s->in[1])
        return spell_store(s, pick_lanes(s->w, s->in[1], NULL, 0, count, 1));
    LLVMValueRef low = spell_load(s, vector, count);
    /* On a big-endian machine, LLVM 22 may join a lane of this and the next bytes into a load at the wrong address. */
    if (LLVMByteOrder(s->w->bridge->layout) == LLVMBigEndian)
        low = LLVMBuildFreeze(s->w->builder, low, "");
    return pick_lanes(s->w, low, NULL, 0, LLVMGetVectorSize(vector), 1);
}

static LLVMValueRef spell_interleaved_load(const struct helper_body *s)
{
    LLVMTypeRef field = member_type(s->result, 0);
    unsigned ways = (unsigned)member_count(s->result), count = LLVMGetVectorSize(field);
    LLVMValueRef whole = spell_load(s, field, ways * count), fields[MOST_INTERLEAVED], *next = fields;
    for (unsigned k = 0; k < ways; k++)
        fields[k] = pick_lanes(s->w, whole, NULL, k, count, ways);
    return pack_values(s->w, s->result, &next);
}

static LLVMValueRef spell_interleaved_store(const struct helper_body *s)
{
    struct writer *w = s->w;
    unsigned ways = s->in[4] ? 4 : s->in[3] ? 3 : 2, count = lane_count_of(s->in[1]);
    LLVMValueRef x = ways > 2 ? pick_lanes(w, s->in[1], s->in[2], 0, 2 * count, 1) : s->in[1];
    LLVMValueRef y = ways > 2 ? pick_lanes(w, s->in[3], s->in[4], 0, 2 * count, 1) : s->in[2];
    LLVMValueRef *mask = SCRATCH(w->context, LLVMValueRef, (size_t)ways * count);
    for (unsigned i = 0; i < ways * count; i++)
        mask[i] = LLVMConstInt(integer_type(w, 32), i % ways * count + i / ways, false);
    return spell_store(s, LLVMBuildShuffleVector(w->builder, x, y, LLVMConstVector(mask, ways * count), ""));
}

static LLVMValueRef spell_masked_access(const struct helper_body *s, bool loads)
{
    struct writer *w = s->w;
    LLVMValueRef mask = LLVMBuildICmp(w->builder, s->by_signs ? LLVMIntSLT : LLVMIntNE, s->in[1],
                                      LLVMConstNull(LLVMTypeOf(s->in[1])), "");
    LLVMTypeRef types[] = {LLVMTypeOf(s->in[2]), LLVMTypeOf(s->in[0])};
    LLVMValueRef call =
        loads ? call_intrinsic(w, "llvm.masked.load", types, 2, (LLVMValueRef[]){s->in[0], mask, s->in[2]}, 3)
              : call_intrinsic(w, "llvm.masked.store", types, 2, (LLVMValueRef[]){s->in[2], s->in[0], mask}, 3);
    add_named_attribute(call, loads ? 1 : 2, "align", (uint64_t)1 << (union access){.detail = s->detail}.align_log2);
    return loads ? call : NULL;
}

static LLVMValueRef spell_body(struct helper_body *s, enum op op)
{
    switch (op) {
    case OP_LOAD_LOW:
    case OP_STORE_LOW: return spell_low_access(s);
    case OP_LOAD_INTERLEAVED: return spell_interleaved_load(s);
    case OP_STORE_INTERLEAVED: return spell_interleaved_store(s);
    case OP_MASKED_LOAD:
    case OP_MASKED_STORE: return spell_masked_access(s, op == OP_MASKED_LOAD);
    default: return spell_regrouping(s);
    }
}

static bool is_mask_within(struct writer *w, value v, unsigned depth, bool *is_resized)
{
    const struct node *node = node_at(w->f, v);
    bool resizes = node->op == OP_SEXT_LANES || node->op == OP_TRUNC_PACK || node->op == OP_SSAT_PACK;
    bool holds =
        depth && (resizes || node->op == OP_AND || node->op == OP_OR || node->op == OP_XOR || node->op == OP_SEXT);
    *is_resized |= resizes;
    for (uint32_t i = 0; holds && i < node->operand_count; i++)
        holds = is_mask_within(w, operand(w->f, v, i), depth - 1, is_resized);
    builder b = builder_at(w->f, NO_BLOCK);
    return holds || node->op == OP_ICMP_MASK || node->op == OP_FCMP_MASK || is_all_ones(&b, v) ||
           (node->op == OP_SEXT_LOW && node->detail == 1);
}

bool is_lane_mask(struct writer *w, value v, bool *is_resized)
{
    enum { DEEPEST_MASK = 5 };
    *is_resized = false;
    return is_mask_within(w, v, DEEPEST_MASK, is_resized);
}

static bool is_masked_by_signs(struct writer *w, node_id node)
{
    enum op op = node_at(w->f, node)->op;
    return (op == OP_MASKED_LOAD || op == OP_MASKED_STORE) && is_lane_mask(w, operand(w->f, node, 2), &(bool){false});
}

static LLVMValueRef define_vector_helper(struct writer *w, node_id id, const char *name, LLVMTypeRef type)
{
    const struct node *node = node_at(w->f, id);
    struct helper helper = begin_helper(w, name, type);
    struct helper_body s = {w,      regrouping_of(node->op), node->detail,
                            {NULL}, LLVMGetReturnType(type), is_masked_by_signs(w, id)};
    LLVMGetParams(helper.function, s.in);
    return end_helper(w, helper, spell_body(&s, node->op));
}

/* Such as .v4i32 or .p0. */
static void add_type_to_name(struct writer *w, struct text *name, value v)
{
    const struct type *type = type_at(w->context, value_type(w->f, v));
    text_add(name, ".");
    if (type->lanes)
        text_format(name, "v%u", type->lanes);
    if (type->kind == KIND_PTR)
        text_format(name, "p%u", type->space);
    else
        text_add(name, type_name(w->context, type->scalar));
}

static bool needs_vector_helper(struct writer *w, node_id node)
{
    enum op op = node_at(w->f, node)->op;
    if (op == OP_MASKED_LOAD || op == OP_MASKED_STORE)
        return type_at(w->context, value_type(w->f, operand(w->f, node, 2)))->bits > 1;
    return op == OP_LOAD_LOW || op == OP_STORE_LOW || op == OP_LOAD_INTERLEAVED || op == OP_STORE_INTERLEAVED ||
           regrouping_of(op).form;
}

bool write_vector_helper(struct writer *w, node_id node)
{
    if (!needs_vector_helper(w, node))
        return false;
    const struct node *n = node_at(w->f, node);
    uint32_t first = op_is(n->op, TRAIT_CHAINED), count = n->operand_count - first;
    uint32_t results = result_count(w->f, node) - first;
    LLVMValueRef *in = written_operands(w, node, first, count);
    LLVMTypeRef types[1 + MOST_INTERLEAVED], given[MOST_INTERLEAVED];
    struct text name = {.context = w->context};
    text_format(&name, "lgl.%s", op_table[n->op].name);
    for (uint32_t i = 0; i < count; i++) {
        types[i] = LLVMTypeOf(in[i]);
        add_type_to_name(w, &name, operand(w->f, node, first + i));
    }
    for (uint32_t i = 0; i < results; i++) {
        given[i] = written_type(w, node);
        add_type_to_name(w, &name, node);
    }
    text_format(&name, ".%x%s", n->detail, is_masked_by_signs(w, node) ? ".signs" : "");
    LLVMValueRef helper = find_helper(w, text_string(&name));
    if (!helper)
        helper = define_vector_helper(w, node, text_string(&name),
                                      LLVMFunctionType(tuple_type(w, given, results), types, count, false));
    LLVMValueRef call = call_function(w, helper, in, count);
    if (results)
        unpack_values(w, call, node);
    return true;
}
