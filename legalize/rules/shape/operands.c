/* The tests that a compare may make, and the widths of conditions, shift counts and pointer offsets. */
#include "legalize/rules/shape/shape.h"

enum { TEST_COUNT = 16, NO_WAY = 100 };

/* How to get a set of outcomes from the target's tests. */
struct way {
    uint8_t cost;
    uint8_t first, second; /* the sets to join, or with no second the one to invert; neither for a single compare */
};

struct comparison {
    operation o;
    value x, y;
    unsigned all;  /* the outcomes that there are */
    unsigned sign; /* TEST_SIGNED or 0, for an order of integers */
    uint32_t tests;
    struct way ways[TEST_COUNT];
};

static bool is_scalar_compare(const builder *b, value v)
{
    enum detail_kind detail = node_at(b->f, v)->op < OP_COUNT ? op_table[node_at(b->f, v)->op].detail : DETAIL_NONE;
    return (detail == DETAIL_INT_TEST || detail == DETAIL_FLOAT_TEST) && !type_lanes(b, type_of(b, v));
}

static bool gives_mask(enum op op)
{
    return op == OP_ICMP_MASK || op == OP_FCMP_MASK;
}

/* The folder would move a constant to the right, and so change the test. */
static value exact_compare(builder *b, const operation *o, type_id type, unsigned test, value x, value y)
{
    return node_make(b->f, &(struct node_request){.op = o->op,
                                                  .flags = o->flags,
                                                  .detail = test,
                                                  .block = b->block,
                                                  .location = b->location,
                                                  .operands = (value[]){x, y},
                                                  .types = &type,
                                                  .operand_count = 2,
                                                  .result_count = 1});
}

static bool is_order(unsigned outcomes)
{
    return (outcomes & TEST_NE) == TEST_LESS || (outcomes & TEST_NE) == TEST_GREATER;
}

static unsigned test_for(const struct comparison *c, unsigned outcomes)
{
    return is_order(outcomes) ? outcomes | c->sign : outcomes;
}

static bool takes_test(const struct comparison *c, unsigned outcomes)
{
    return c->tests >> test_for(c, outcomes) & 1;
}

static bool improve(struct way *way, unsigned cost, unsigned first, unsigned second)
{
    if (cost >= way->cost)
        return false;
    *way = (struct way){(uint8_t)cost, (uint8_t)first, (uint8_t)second};
    return true;
}

static bool find_ways(struct comparison *c, unsigned wanted)
{
    struct way *ways = c->ways;
    for (unsigned set = 1; set < c->all; set++)
        ways[set] = (struct way){takes_test(c, set) || takes_test(c, test_swapped(set)) ? 1 : NO_WAY, 0, 0};
    for (bool changed = ways[wanted].cost > 1; changed;) {
        changed = false;
        for (unsigned one = 1; one < c->all; one++) {
            changed |= improve(&ways[one ^ c->all], ways[one].cost + 1U, one, 0);
            for (unsigned other = 1; other < one; other++)
                changed |= (one | other) != c->all &&
                           improve(&ways[one | other], ways[one].cost + ways[other].cost + 1U, one, other);
        }
    }
    return ways[wanted].cost < NO_WAY;
}

static value truth(builder *b, const operation *o)
{
    return gives_mask(o->op) ? all_ones(b, o->types[0]) : constant(b, o->types[0], 1);
}

static value follow_way(builder *b, const struct comparison *c, unsigned set)
{
    struct way way = c->ways[set];
    if (!way.first && takes_test(c, set))
        return exact_compare(b, &c->o, c->o.types[0], test_for(c, set), c->x, c->y);
    if (!way.first)
        return exact_compare(b, &c->o, c->o.types[0], test_for(c, test_swapped(set)), c->y, c->x);
    value first = follow_way(b, c, way.first);
    return way.second ? bit_or(b, first, follow_way(b, c, way.second)) : bit_xor(b, first, truth(b, &c->o));
}

/* Turns the signed order into the unsigned one, and back. */
static value with_sign_flipped(builder *b, const operation *o, value x)
{
    type_id offset = b->target->offset_type;
    if (!is_integer(b, type_of(b, x)) && type_bits(b, offset) != target_bits(b->target, type_of(b, x)))
        refuse(b, o, "no register is as wide as a pointer, and the target lacks this order");
    x = is_integer(b, type_of(b, x)) ? x : cast(b, OP_PTRTOINT, offset, x);
    return bit_xor(b, x, sign_bit(b, type_of(b, x)));
}

value spell_test(builder *b, const operation *o)
{
    bool of_floats = op_table[o->op].detail == DETAIL_FLOAT_TEST;
    struct comparison c = {.o = *o, .x = o->in[0], .y = o->in[1], .all = of_floats ? TEST_COUNT - 1 : TEST_SIGNED - 1};
    c.tests = of_floats ? b->target->shape.float_tests : b->target->shape.int_tests;
    c.sign = o->detail & ~c.all;
    unsigned wanted = o->detail & c.all;
    if (c.tests >> o->detail & 1 || type_lanes(b, o->types[0]))
        return 0;
    if (!wanted || wanted == c.all)
        return wanted ? truth(b, o) : zero(b, o->types[0]);
    if (!find_ways(&c, wanted)) {
        c.sign ^= of_floats ? 0 : TEST_SIGNED;
        if (!find_ways(&c, wanted))
            refuse(b, o, "the tests that the target takes cannot spell this one");
        c.x = is_order(wanted) ? with_sign_flipped(b, o, c.x) : c.x;
        c.y = is_order(wanted) ? with_sign_flipped(b, o, c.y) : c.y;
    }
    return follow_way(b, &c, wanted);
}

value size_compare(builder *b, const operation *o)
{
    type_id type = type_int(b->context, b->target->shape.condition_bits);
    if (o->types[0] == type || type_lanes(b, o->types[0]))
        return 0;
    value sized = exact_compare(b, o, type, o->detail, o->in[0], o->in[1]);
    return resize(b, sized, o->types[0], gives_mask(o->op) ? EXTEND_SIGN : EXTEND_ZERO);
}

static value condition_in(builder *b, type_id type, value x)
{
    if (is_scalar_compare(b, x)) {
        builder at_compare = *b;
        build_at(&at_compare, x);
        operation compared = operation_at(b, x);
        return exact_compare(&at_compare, &compared, type, compared.detail, compared.in[0], compared.in[1]);
    }
    if (bits_of(b, x) < type_bits(b, type))
        return resize(b, x, type, EXTEND_ZERO);
    enum op op = b->target->scalar_truth == TRUTH_ONE ? OP_ICMP : OP_ICMP_MASK;
    return build(b, op, type, 0, TEST_NE, x, number(b, x, 0), 0);
}

value size_condition(builder *b, const operation *o)
{
    type_id type = type_int(b->context, b->target->shape.condition_bits);
    if (type_of(b, o->in[0]) == type || type_lanes(b, type_of(b, o->in[0])))
        return 0;
    value *in = arena_copy(b->context, &b->context->scratch, o->in, o->count * sizeof *in);
    in[0] = condition_in(b, type, in[0]);
    value sized = rebuild(b, o, in, o->types);
    return o->result_count ? sized : in[0];
}

/* A count that is cut was too large, and the result poison. */
value size_count(builder *b, const operation *o)
{
    type_id type = type_int(b->context, b->target->shape.shift_count_bits);
    if (type_of(b, o->in[1]) == type || type_lanes(b, o->types[0]))
        return 0;
    value count = resize(b, o->in[1], type, EXTEND_ZERO);
    struct node fields = {.op = (uint16_t)o->op, .flags = (uint16_t)o->flags, .type = o->types[0], .block = b->block};
    fields.operand_count = 2;
    fields.location = b->location;
    return node_make_simple(b->f, &fields, (value[]){o->in[0], count});
}

value size_offset(builder *b, const operation *o)
{
    type_id type = type_int(b->context, b->target->shape.pointer_offset_bits);
    value offset = o->in[1];
    if (type_of(b, offset) == type)
        return 0;
    value sized = resize(b, offset, type, EXTEND_SIGN);
    bool was_extended =
        node_at(b->f, offset)->op == OP_SEXT && bits_of(b, operand(b->f, offset, 0)) <= bits_of(b, sized);
    uint32_t pointer_bits = (uint32_t)target_bits(b->target, type_scalar(b, o->types[0]));
    bool is_same = type_bits(b, type) >= smaller(bits_of(b, offset), pointer_bits) || was_extended ||
                   (is_constant(b, offset) && resize(b, sized, type_of(b, offset), EXTEND_SIGN) == offset);
    if (is_same)
        return build(b, OP_PTRADD, o->types[0], o->flags & FLAG_INBOUNDS, 0, o->in[0], sized, 0);
    if (bits_of(b, offset) < pointer_bits)
        refuse(b, o, "its offset is wider than PointerOffsetBits, and no register holds a pointer");
    return cast(b, OP_INTTOPTR, o->types[0], add(b, cast(b, OP_PTRTOINT, type_of(b, offset), o->in[0]), offset));
}

value match_count(builder *b, const operation *o)
{
    if (type_of(b, o->in[1]) == o->types[0])
        return 0;
    return rebuild(b, o, (value[]){o->in[0], resize(b, o->in[1], o->types[0], EXTEND_ZERO)}, o->types);
}
