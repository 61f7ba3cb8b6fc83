/* Planning an operation: its other types, its detail and flags, and what its operands must be. */
#include "tests/fuzz/recipe.h"

struct planner {
    struct recipe *recipe;
    lgl_context *context;
    lgl_target *target;
    struct dice *dice;
    type_id type;
    struct type t;
};

type_id random_scalar(struct dice *dice, lgl_context *context, enum type_kind kind)
{
    static const uint32_t widths[] = {1, 1, 2, 7, 8, 8, 12, 16, 16, 24, 32, 32, 33, 48, 64, 64, 65, 96, 128, 129, 200};
    if (kind == KIND_INT)
        return type_int(context, one_in(dice, 8) ? 1 + roll(dice, 256) : PICK(dice, widths));
    return kind == KIND_FLOAT ? TYPE_HALF + roll(dice, TYPE_PPC_FP128 - TYPE_HALF + 1) : TYPE_PTR;
}

static void take(const struct planner *p, type_id type, enum role role, uint32_t limit)
{
    p->recipe->in[p->recipe->in_count++] = (struct ingredient){type, role, limit};
}

static void take_any(const struct planner *p, type_id type, uint32_t count)
{
    while (count--)
        take(p, type, ROLE_ANY, 0);
}

static void give(const struct planner *p, type_id type)
{
    p->recipe->out[p->recipe->out_count++] = type;
}

static type_id like(const struct planner *p, type_id scalar)
{
    return type_like(p->context, p->type, scalar);
}

static type_id any_like(const struct planner *p, enum type_kind kind)
{
    return like(p, random_scalar(p->dice, p->context, kind));
}

static type_id truth_like(const struct planner *p)
{
    return one_in(p->dice, 4) ? any_like(p, KIND_INT) : like(p, TYPE_I1);
}

static uint32_t bits_of(const struct planner *p, type_id type)
{
    return type_at(p->context, type)->bits;
}

/* A type whose lanes have from `least` to `most` bits, or TYPE_NONE if a few tries find none. */
static type_id sized_like(const struct planner *p, enum type_kind kind, uint32_t least, uint32_t most)
{
    for (int tries = 0; tries < 12; tries++) {
        type_id type = any_like(p, kind);
        if (bits_of(p, type) >= least && bits_of(p, type) <= most)
            return type;
    }
    return kind == KIND_INT && least <= most ? like(p, type_int(p->context, least + (most > least))) : TYPE_NONE;
}

static type_id conversion_result(const struct planner *p)
{
    enum op op = p->recipe->op;
    enum shape shape = op_table[op].shape;
    enum type_kind kind = shape == SHAPE_INT_TO_INT || shape == SHAPE_FLOAT_TO_INT ? KIND_INT : KIND_FLOAT;
    switch (op) {
    case OP_TRUNC:
    case OP_FPTRUNC_ROUND:
    case OP_FPTRUNC: return sized_like(p, kind, 1, p->t.bits - 1);
    case OP_ZEXT:
    case OP_SEXT:
    case OP_FPEXT: return sized_like(p, kind, p->t.bits + 1, UINT32_MAX);
    case OP_TO_BITS: return sized_like(p, kind, p->t.bits, UINT32_MAX);
    case OP_FROM_BITS: return sized_like(p, kind, 1, p->t.bits);
    case OP_UCMP:
    case OP_SCMP: return sized_like(p, KIND_INT, 2, UINT32_MAX);
    case OP_IS_FPCLASS: return truth_like(p);
    default: return any_like(p, kind);
    }
}

static void plan_int_binary(const struct planner *p)
{
    enum op op = p->recipe->op;
    bool shifts = op_is(op, TRAIT_SHIFTS) || op == OP_USHL_SAT || op == OP_SSHL_SAT;
    take_any(p, p->type, 1);
    take(p, p->type, shifts ? ROLE_BELOW : op_is(op, TRAIT_CHAINED) ? ROLE_DIVISOR : ROLE_ANY, p->t.bits);
}

static void plan_int_ternary(const struct planner *p)
{
    bool divides = p->recipe->op == OP_UDIV_WIDE;
    take(p, p->type, divides ? ROLE_FLAG : ROLE_ANY, 0);
    take_any(p, p->type, 1);
    take(p, p->type, divides ? ROLE_DIVISOR : ROLE_ANY, 0);
}

static type_id exponent_like(const struct planner *p)
{
    bool is_any = one_in(p->dice, 3);
    return is_any ? sized_like(p, KIND_INT, 8, 128) : like(p, one_in(p->dice, 4) ? TYPE_I16 : p->target->int_bits);
}

static void plan_by_shape(const struct planner *p, enum shape shape)
{
    type_id flag = truth_like(p);
    switch (shape) {
    case SHAPE_INT_BINARY: plan_int_binary(p); break;
    case SHAPE_INT_TERNARY: plan_int_ternary(p); break;
    case SHAPE_FLOAT_TERNARY: take_any(p, p->type, 3); break;
    case SHAPE_FLOAT_BINARY:
    case SHAPE_OVERFLOW:
    case SHAPE_CARRY:
    case SHAPE_INT_COMPARE:
    case SHAPE_FLOAT_COMPARE: take_any(p, p->type, 2); break;
    default: take_any(p, p->type, 1); break;
    }
    if (shape == SHAPE_CARRY)
        take(p, flag, ROLE_FLAG, 0);
    if (shape == SHAPE_FLOAT_SCALE)
        take_any(p, exponent_like(p), 1);
    if (op_table[p->recipe->op].detail == DETAIL_INT_TEST || shape == SHAPE_FLOAT_COMPARE)
        give(p, flag);
    else
        give(p, shape >= SHAPE_INT_COMPARE && shape <= SHAPE_FLOAT_TO_FLOAT ? conversion_result(p) : p->type);
    if (shape == SHAPE_OVERFLOW || shape == SHAPE_CARRY)
        give(p, flag);
    if (shape == SHAPE_FREXP || shape == SHAPE_FLOAT_PAIR)
        give(p, shape == SHAPE_FREXP ? exponent_like(p) : p->type);
}

static bool shape_takes(const struct planner *p, enum shape shape)
{
    switch (shape) {
    case SHAPE_GLUE_START:
    case SHAPE_GLUE_NEXT: return false;
    case SHAPE_INT_COMPARE:
        return p->t.kind == KIND_INT || (p->t.kind == KIND_PTR && op_table[p->recipe->op].detail == DETAIL_INT_TEST);
    case SHAPE_INT_UNARY: return p->t.kind == KIND_INT && (p->recipe->op != OP_BSWAP || p->t.bits % 16 == 0);
    case SHAPE_INT_BINARY:
    case SHAPE_INT_TERNARY:
    case SHAPE_OVERFLOW:
    case SHAPE_CARRY:
    case SHAPE_INT_TO_INT:
    case SHAPE_INT_TO_FLOAT: return p->t.kind == KIND_INT;
    default: return p->t.kind == KIND_FLOAT;
    }
}

static uint32_t random_detail(const struct planner *p)
{
    static const uint32_t tests[] = {TEST_EQ,  TEST_NE,  TEST_UGT, TEST_UGE, TEST_ULT,
                                     TEST_ULE, TEST_SGT, TEST_SGE, TEST_SLT, TEST_SLE};
    enum op op = p->recipe->op;
    bool is_unsigned = op_table[op].name[0] == 'u';
    switch (op_table[op].detail) {
    case DETAIL_INT_TEST: return PICK(p->dice, tests);
    case DETAIL_FLOAT_TEST: return roll(p->dice, 16);
    case DETAIL_NUMBER: break;
    default: return 0;
    }
    if (op == OP_IS_FPCLASS)
        return one_in(p->dice, 2) ? roll(p->dice, 1 << 10) : (1U + 2 * roll(p->dice, 2)) << roll(p->dice, 9);
    if (op == OP_FPTRUNC_ROUND)
        return roll(p->dice, 5);
    if (op == OP_SEXT_LOW)
        return 1 + roll(p->dice, p->t.bits);
    uint32_t scales[] = {0, p->t.bits / 2, p->t.bits - !is_unsigned, roll(p->dice, p->t.bits)};
    return PICK(p->dice, scales);
}

static unsigned random_flags(const struct planner *p)
{
    unsigned some = roll(p->dice, 1 << 8);
    unsigned own = op_own_flags(p->recipe->op);
    if (own)
        return some & own ? some & own : own;
    bool is_float = p->t.kind == KIND_FLOAT && type_at(p->context, p->recipe->out[0])->kind == KIND_FLOAT;
    return is_float && op_table[p->recipe->op].op_class == CLASS_LANEWISE && p->recipe->op != OP_FREEZE
               ? some << 8 & FLAGS_FAST_MATH
               : 0;
}

/* Another way to cut the same bits into lanes. */
static type_id same_size(const struct planner *p)
{
    uint32_t total = (uint32_t)target_bits(p->target, p->type);
    for (int tries = 0; tries < 40; tries++) {
        type_id lane = random_scalar(p->dice, p->context, one_in(p->dice, 3) ? KIND_FLOAT : KIND_INT);
        uint32_t lanes = total / bits_of(p, lane);
        if (total % bits_of(p, lane) || lanes > MOST_LANES)
            continue;
        type_id type = lanes > 1 || one_in(p->dice, 3) ? type_vector(p->context, lane, lanes) : lane;
        if (type != p->type)
            return type;
    }
    return p->t.lanes ? type_int(p->context, total) : type_vector(p->context, p->type, 1);
}

static void plan_scalar(const struct planner *p)
{
    enum op op = p->recipe->op;
    bool is_pointer = p->t.kind == KIND_PTR;
    if (op == OP_SELECT)
        take_any(p, one_in(p->dice, 3) ? TYPE_I1 : truth_like(p), 1);
    take_any(p, p->type, op == OP_SELECT ? 2 : 1);
    if (op == OP_PTRADD)
        take_any(p, any_like(p, KIND_INT), 1);
    if (op == OP_SELECT || op == OP_FREEZE || (op == OP_PTRADD && is_pointer))
        give(p, p->type);
    else if (op == OP_BITCAST && !is_pointer)
        give(p, same_size(p));
    else if (op == OP_PTRTOINT && is_pointer)
        give(p, any_like(p, KIND_INT));
    else if (op == OP_INTTOPTR && p->t.kind == KIND_INT)
        give(p, like(p, TYPE_PTR));
    else if (op == OP_ADDRSPACECAST && is_pointer)
        give(p, like(p, type_pointer(p->context, !p->t.space)));
    else
        give(p, TYPE_NONE);
}

static void plan_shuffle(const struct planner *p)
{
    uint32_t lanes = one_in(p->dice, 2) ? p->t.lanes : 1 + roll(p->dice, MOST_LANES);
    uint32_t start = roll(p->dice, 2 * p->t.lanes);
    uint32_t stride = roll(p->dice, 5); /* a splat, a slice, every other lane, or anything */
    bool has_holes = one_in(p->dice, 4);
    for (uint32_t i = 0; i < lanes; i++) {
        uint32_t source = (stride < 3 ? start + i * stride : roll(p->dice, 2 * p->t.lanes)) % (2 * p->t.lanes);
        p->recipe->mask[i] = has_holes && one_in(p->dice, 4) ? UNDEFINED_LANE : source;
    }
    take_any(p, p->type, 2);
    give(p, type_vector(p->context, p->t.scalar, lanes));
}

static void plan_reduction(const struct planner *p, bool is_ordered)
{
    static const enum op integer[] = {OP_ADD, OP_MUL, OP_AND, OP_OR, OP_XOR, OP_UMIN, OP_UMAX, OP_SMIN, OP_SMAX};
    static const enum op real[] = {OP_FADD,    OP_FMUL,    OP_MINNUM,     OP_MAXNUM,
                                   OP_MINIMUM, OP_MAXIMUM, OP_MINIMUMNUM, OP_MAXIMUMNUM};
    bool is_float = p->t.kind == KIND_FLOAT;
    p->recipe->arithmetic = is_float ? real[roll(p->dice, is_ordered ? 2 : COUNT_OF(real))] : PICK(p->dice, integer);
    p->recipe->detail = p->recipe->arithmetic;
    take_any(p, p->t.scalar, is_ordered);
    take_any(p, p->type, 1);
    give(p, is_float || (p->t.kind == KIND_INT && !is_ordered) ? p->t.scalar : TYPE_NONE);
}

static void plan_regrouping(const struct planner *p, struct regrouping r)
{
    static const enum op folds[] = {OP_ADD, OP_UMIN, OP_UMAX, OP_SMIN, OP_SMAX};
    bool from_float = r.op == OP_FPEXT || r.op == OP_FPTRUNC || r.op == OP_FPTOSI;
    enum type_kind kind = r.op == OP_FPEXT || r.op == OP_FPTRUNC || r.op == OP_SITOFP ? KIND_FLOAT : KIND_INT;
    bool narrows = r.op == OP_TRUNC || r.op == OP_FPTRUNC;
    uint32_t lanes = r.form == REGROUP_PACK ? 2 * p->t.lanes : (p->t.lanes + 1) / 2;
    uint32_t least = r.form == REGROUP_SIGNS ? p->t.lanes : narrows || r.op == OP_SITOFP ? 1 : p->t.bits + 1;
    type_id like_result = sized_like(p, kind, least, narrows ? p->t.bits - 1 : UINT32_MAX);
    if (p->t.kind != (from_float ? KIND_FLOAT : KIND_INT) || !like_result || (r.form == REGROUP_DOT && p->t.lanes % 2))
        return;
    type_id scalar = type_at(p->context, like_result)->scalar;
    if (r.form == REGROUP_DIFFERENCES && p->t.lanes % 2)
        lanes = 1;
    if (r.form == REGROUP_WIDEN || r.form == REGROUP_PRODUCT)
        p->recipe->detail = roll(p->dice, p->t.lanes - lanes + 1);
    if (r.form == REGROUP_FOLD)
        p->recipe->detail = PICK(p->dice, folds);
    bool gives_scalar = r.form == REGROUP_SIGNS || r.form == REGROUP_TEST || r.form == REGROUP_FOLD;
    p->recipe->arithmetic = r.op;
    take_any(p, p->type, gives_scalar || r.form == REGROUP_WIDEN ? 1 : 2);
    give(p, gives_scalar ? scalar : type_vector(p->context, scalar, lanes));
}

static void plan_vector(const struct planner *p)
{
    enum op op = p->recipe->op;
    bool is_wider = p->t.kind == KIND_INT && one_in(p->dice, 8);
    type_id lane = is_wider ? type_int(p->context, p->t.bits + 1 + roll(p->dice, 40)) : p->t.scalar;
    bool inserts = op == OP_INSERT || op == OP_INSERT_AT;
    switch (op) {
    case OP_BUILD:
        take_any(p, lane, p->t.lanes);
        give(p, p->type);
        break;
    case OP_SHUFFLE: plan_shuffle(p); break;
    case OP_REDUCE:
    case OP_REDUCE_ORDERED: plan_reduction(p, op == OP_REDUCE_ORDERED); break;
    case OP_COMPRESS:
    case OP_LAST_ACTIVE:
        give(p, op == OP_COMPRESS ? p->type : p->t.scalar);
        take_any(p, p->type, 1);
        take_any(p, like(p, TYPE_I1), 1);
        take_any(p, p->recipe->out[0], 1);
        break;
    default:
        take_any(p, p->type, 1);
        take_any(p, lane, inserts);
        if (op == OP_EXTRACT_AT || op == OP_INSERT_AT)
            take(p, random_scalar(p->dice, p->context, KIND_INT), ROLE_BELOW, p->t.lanes);
        else
            p->recipe->detail = roll(p->dice, p->t.lanes);
        give(p, inserts ? p->type : lane);
    }
}

static void plan_update(const struct planner *p, union access *access)
{
    static const struct {
        enum rmw rmw;
        enum op op;
    } real[] = {{RMW_XCHG, OP_FREEZE}, {RMW_FADD, OP_FADD},        {RMW_FSUB, OP_FSUB},       {RMW_FMAX, OP_MAXNUM},
                {RMW_FMIN, OP_MINNUM}, {RMW_FMAXIMUM, OP_MAXIMUM}, {RMW_FMINIMUM, OP_MINIMUM}};
    uint32_t rmw = RMW_XCHG;
    if (p->t.kind == KIND_FLOAT) {
        uint32_t choice = roll(p->dice, COUNT_OF(real));
        rmw = real[choice].rmw;
        p->recipe->arithmetic = real[choice].op;
    } else if (p->t.kind == KIND_INT && !p->t.lanes) {
        rmw = roll(p->dice, RMW_UMIN + 5);
        rmw += rmw > RMW_UMIN ? RMW_UINC_WRAP - RMW_UMIN - 1 : 0;
    }
    access->rmw = rmw & 31;
}

static bool plan_value_access(const struct planner *p, union access *access)
{
    enum op op = p->recipe->op;
    uint64_t bits = target_bits(p->target, p->type);
    bool is_whole = bits >= 8 && bits <= 256 && !(bits & (bits - 1));
    bool is_atomic = op == OP_ATOMIC_RMW || op == OP_CMPXCHG || (is_whole && one_in(p->dice, 4));
    enum ordering one_way = op == OP_LOAD ? ORDERING_ACQUIRE : op == OP_STORE ? ORDERING_RELEASE : ORDERING_ACQ_REL;
    enum ordering orderings[] = {ORDERING_MONOTONIC, one_way, ORDERING_SEQ_CST};
    if (is_atomic) {
        access->ordering = PICK(p->dice, orderings) & 7U;
        access->align_log2 = (unsigned)__builtin_ctzll(bits / 8 | 32) & 63;
    }
    access->is_volatile = one_in(p->dice, 6);
    access->failure_ordering = op == OP_CMPXCHG ? ORDERING_MONOTONIC : ORDERING_NONE;
    if (op == OP_ATOMIC_RMW)
        plan_update(p, access);
    take(p, TYPE_PTR, ROLE_ADDRESS, 1U << access->align_log2);
    take_any(p, p->type, op == OP_CMPXCHG ? 2 : op != OP_LOAD);
    if (op != OP_STORE)
        give(p, p->type);
    if (op == OP_CMPXCHG)
        give(p, TYPE_I1);
    return (is_whole || !is_atomic) && (op != OP_CMPXCHG || (!p->t.lanes && p->t.kind != KIND_FLOAT));
}

static bool plan_masked(const struct planner *p, uint32_t align)
{
    enum op op = p->recipe->op;
    bool is_scattered = op == OP_GATHER || op == OP_SCATTER;
    take(p, is_scattered ? like(p, TYPE_PTR) : TYPE_PTR, ROLE_ADDRESS, align);
    take_any(p, like(p, TYPE_I1), 1);
    take_any(p, p->type, 1);
    if (op == OP_MASKED_LOAD || op == OP_GATHER || op == OP_EXPAND_LOAD)
        give(p, p->type);
    return p->t.lanes && (is_scattered || p->t.bits % 8 == 0);
}

static bool plan_low(const struct planner *p, union access *access)
{
    if (!p->t.lanes || p->t.bits < 8 || p->t.bits & (p->t.bits - 1))
        return false;
    access->narrow = (unsigned)(32 - __builtin_clz(p->t.bits / 8 * (1 + roll(p->dice, p->t.lanes)))) & 15;
    take(p, TYPE_PTR, ROLE_ADDRESS, 1U << access->align_log2);
    if (p->recipe->op == OP_LOAD_LOW)
        give(p, p->type);
    else
        take_any(p, p->type, 1);
    return true;
}

static bool plan_interleaved(const struct planner *p, uint32_t align)
{
    take(p, TYPE_PTR, ROLE_ADDRESS, align);
    for (uint32_t i = 0; i < 2 && p->recipe->op == OP_LOAD_INTERLEAVED; i++)
        give(p, p->type);
    take_any(p, p->type, p->recipe->op == OP_STORE_INTERLEAVED ? 2 + roll(p->dice, 3) : 0);
    return p->t.lanes && p->t.bits && p->t.bits % 8 == 0 && target_bits(p->target, p->type) <= 256;
}

static bool plan_memory(const struct planner *p)
{
    enum op op = p->recipe->op;
    union access access = {.detail = 0};
    bool applies = p->t.kind == KIND_INT && !p->t.lanes;
    access.align_log2 = roll(p->dice, 5) & 63;
    if (op == OP_LOAD_INTERLEAVED || op == OP_STORE_INTERLEAVED) {
        applies = plan_interleaved(p, 1U << access.align_log2);
    } else if (op == OP_LOAD_LOW || op == OP_STORE_LOW) {
        applies = plan_low(p, &access);
    } else if (op == OP_LOAD_SIGNED) {
        applies &= p->t.bits >= 16;
        access.narrow = (1 + roll(p->dice, 2)) & 15;
        take(p, TYPE_PTR, ROLE_ADDRESS, 1U << access.align_log2);
        give(p, p->type);
    } else if (op_is(op, TRAIT_DERIVED)) {
        applies = plan_masked(p, 1U << access.align_log2);
    } else if (op_is(op, TRAIT_ATOMIC)) {
        applies = plan_value_access(p, &access);
    } else if (op == OP_MEMCPY || op == OP_MEMMOVE || op == OP_MEMSET) {
        take(p, TYPE_PTR, ROLE_ADDRESS, 1U << access.align_log2);
        take(p, op == OP_MEMSET ? TYPE_I8 : TYPE_PTR, op == OP_MEMSET ? ROLE_ANY : ROLE_ADDRESS, 1);
        take(p, p->type, ROLE_BELOW, SHARED_BYTES);
    } else {
        access = (union access){.detail = 0};
        access.ordering = ORDERING_SEQ_CST;
        applies &= op == OP_FENCE;
    }
    p->recipe->detail = access.detail;
    return applies;
}

bool plan_recipe(struct recipe *recipe, lgl_target *target, struct dice *dice, enum op op, type_id type)
{
    const struct op_info *info = &op_table[op];
    struct planner p = {recipe, target->context, target, dice, type, *type_at(target->context, type)};
    *recipe = (struct recipe){.op = op, .arithmetic = op};
    if (info->op_class == CLASS_LEAF || info->op_class == CLASS_BOUNDARY)
        return false;
    if (info->op_class == CLASS_MEMORY)
        return plan_memory(&p);
    if (info->shape != SHAPE_OWN && shape_takes(&p, info->shape)) {
        plan_by_shape(&p, info->shape);
        recipe->detail = random_detail(&p);
    } else if (info->shape == SHAPE_OWN && (info->op_class == CLASS_LANEWISE || op == OP_BITCAST)) {
        plan_scalar(&p);
    } else if (regrouping_of(op).form && p.t.lanes) {
        plan_regrouping(&p, regrouping_of(op));
    } else if (info->shape == SHAPE_OWN && p.t.lanes) {
        plan_vector(&p);
    }
    if (recipe->out[0] && one_in(dice, 6))
        recipe->flags = random_flags(&p);
    return recipe->out[0] != TYPE_NONE;
}
