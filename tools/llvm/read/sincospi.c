/* llvm.sincospi, which few C libraries have a routine for. */
#include "tools/llvm/read/reader.h"

static const char pi[] = "3.14159265358979323846264338327950288419717";

static value real(struct reader *r, value like, const char *digits)
{
    type_id type = type_of(&r->b, like);
    LLVMValueRef number = LLVMConstRealOfString(llvm_type(r->bridge, type_at(r->context, type)->scalar), digits);
    return splat_like(r, read_values(r, number).items[0], type);
}

static value apply(struct reader *r, enum op op, value x, value y)
{
    return build(&r->b, op, type_of(&r->b, x), 0, 0, x, y, 0);
}

/* What is left of x without its nearest multiple of the unit, which is a power of two. So it is exact. */
static value less_multiple(struct reader *r, value x, const char *unit, value *multiple)
{
    *multiple = apply(r, OP_ROUND, apply(r, OP_FDIV, x, real(r, x, unit)), 0);
    return apply(r, OP_FSUB, x, apply(r, OP_FMUL, *multiple, real(r, x, unit)));
}

/* A point on the circle after so many quarter turns, from -2 to 2, of which `ahead` is one further. A zero is +0. */
static value turned(struct reader *r, value quarters, value here, value ahead)
{
    builder *b = &r->b;
    type_id type = type_of(b, here);
    type_id truth = type_like(r->context, type, TYPE_I1);
    value one = real(r, here, "1");
    value is_odd = build(b, OP_FCMP, truth, 0, TEST_EQ, apply(r, OP_FABS, quarters, 0), one, 0);
    value is_none = build(b, OP_FCMP, truth, 0, TEST_EQ, quarters, constant(b, type, 0), 0);
    value if_even = build(b, OP_SELECT, type, 0, 0, is_none, here, apply(r, OP_FNEG, here, 0));
    value point = build(b, OP_SELECT, type, 0, 0, is_odd, apply(r, OP_FMUL, quarters, ahead), if_even);
    return apply(r, OP_FADD, point, constant(b, type, 0));
}

/* Whole and quarter turns come off exactly, so only an eighth of a turn is left to be multiplied by pi. */
struct values read_sincospi(struct reader *r, LLVMValueRef call)
{
    builder *b = &r->b;
    value x = read_operand(r, call, 0);
    type_id type = type_of(b, x);
    bool is_short = type_at(r->context, type)->bits < 32;
    if (is_short)
        x = build(b, OP_FPEXT, type_like(r->context, type, TYPE_FLOAT), 0, 0, x, 0, 0);
    value turns, quarters;
    value rest = less_multiple(r, less_multiple(r, apply(r, OP_FABS, x, 0), "2", &turns), "0.5", &quarters);
    value angle = apply(r, OP_FMUL, rest, real(r, x, pi));
    value sine = apply(r, OP_SIN, angle, 0);
    value cosine = apply(r, OP_COS, angle, 0);
    value sign = apply(r, OP_COPYSIGN, real(r, x, "1"), x);
    struct values results = new_values(r, 2);
    results.items[0] = apply(r, OP_FMUL, turned(r, quarters, sine, cosine), sign);
    results.items[1] = turned(r, quarters, cosine, apply(r, OP_FNEG, sine, 0));
    for (uint32_t i = 0; is_short && i < results.count; i++)
        results.items[i] = build(b, OP_FPTRUNC, type, 0, 0, results.items[i], 0, 0);
    return results;
}
