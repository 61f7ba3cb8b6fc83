/* Compares, selects and branches. The library has split the edges, so only a plain branch has arguments. */
#include "s390x/backend.h"

#include <stdlib.h>

/* A switch gets a table for this many cases, if they fill at least a quarter of it. */
enum { FEWEST_TABLE_CASES = 5, TABLE_SPARSENESS = 4, MOST_LINEAR_CASES = 3 };

struct switch_case {
    int64_t number;
    const char *label;
};

static void compare_integers(backend *b, unsigned x, const struct value *y, bool is_signed)
{
    const char *mnemonic = y->kind == I64 ? (is_signed ? "cg" : "clg") : (is_signed ? "c" : "cl");
    int64_t number = !is_signed && y->kind == I32 ? (uint32_t)y->place.number : y->place.number;
    if (y->place.is == CONSTANT && (is_signed ? fits_signed(number, 32) : (uint64_t)number <= UINT32_MAX))
        put_ri(b, format_string(b, "%sfi", mnemonic), x, number);
    else
        put_rr(b, format_string(b, "%sr", mnemonic), x, operand_register(b, y, R1));
}

/* Sets the condition code, and returns the mask under which the node's test holds. */
static unsigned compare(backend *b, const struct node *node)
{
    uint64_t test = node->operation->detail;
    enum kind kind = node->in[0]->kind;
    unsigned mask = (test & LGL_TEST_EQUAL ? IF_EQUAL : 0) | (test & LGL_TEST_LESS ? IF_LESS : 0) |
                    (test & LGL_TEST_GREATER ? IF_GREATER : 0);
    unsigned x = operand_register(b, node->in[0], first_scratch(kind));
    if (!is_float(kind)) {
        compare_integers(b, x, node->in[1], test & LGL_TEST_SIGNED);
        return mask;
    }
    put_rr(b, kind == F32 ? "cebr" : kind == F64 ? "cdbr" : "cxbr", x, operand_register(b, node->in[1], F1));
    return mask | (test & LGL_TEST_UNORDERED ? IF_UNORDERED : 0);
}

/* The same for "is not zero". */
static unsigned test_condition(backend *b, const struct value *condition)
{
    if (condition->node->is_folded)
        return compare(b, condition->node);
    unsigned r = operand_register(b, condition, R0);
    put_rr(b, condition->kind == I64 ? "ltgr" : "ltr", r, r);
    return ALWAYS ^ IF_EQUAL;
}

/* A z10 has no conditional move, so this and select branch over a move. */
void set_from_condition(backend *b, const struct value *result, unsigned mask, int truth)
{
    unsigned r = result_register(result);
    const char *done = new_label(b);
    put_ri(b, "lghi", r, truth);
    jump_if(b, mask, done);
    put_ri(b, "lghi", r, 0);
    put_label(b, done);
    set_result(b, result, r);
}

void emit_compare(backend *b, const struct node *node)
{
    lgl_op op = node->operation->op;
    set_from_condition(b, node->out, compare(b, node), op == LGL_OP_ICMP || op == LGL_OP_FCMP ? 1 : -1);
}

void emit_select(backend *b, const struct node *node)
{
    const char *done = new_label(b);
    unsigned mask = test_condition(b, node->in[0]);
    copy_value(b, node->out->place, node->in[1]);
    jump_if(b, mask, done);
    copy_value(b, node->out->place, node->in[2]);
    put_label(b, done);
}

static const struct block *successor(const backend *b, const struct node *terminator, size_t index)
{
    return &b->f.blocks[terminator->operation->successors[index]];
}

static bool comes_next(const struct block *block, const struct node *terminator)
{
    return block->first == terminator->position + 1;
}

/* Parameters and arguments share registers, so the copies are made all at once. */
void emit_br(backend *b, const struct node *node)
{
    const struct block *to = successor(b, node, 0);
    struct move *moves = NEW(b, struct move, 2 * node->operation->operand_count);
    struct move *end = moves;
    for (size_t i = 0; i < node->operation->operand_count; i++)
        end = add_moves(end, to->params->out[i].place, node->in[i]);
    move_all(b, moves, (size_t)(end - moves));
    if (!comes_next(to, node))
        jump_if(b, ALWAYS, to->label);
}

void emit_br_if(backend *b, const struct node *node)
{
    unsigned mask = test_condition(b, node->in[0]);
    bool jumps_if_true = !comes_next(successor(b, node, 0), node);
    jump_if(b, jumps_if_true ? mask : ALWAYS ^ mask, successor(b, node, !jumps_if_true)->label);
    if (!comes_next(successor(b, node, jumps_if_true), node))
        jump_if(b, ALWAYS, successor(b, node, jumps_if_true)->label);
}

void emit_br_indirect(backend *b, const struct node *node)
{
    put(b, "br\t%s", register_name(operand_register(b, node->in[0], R1)));
}

static int compare_cases(const void *x, const void *y)
{
    int64_t first = ((const struct switch_case *)x)->number;
    int64_t second = ((const struct switch_case *)y)->number;
    return (first > second) - (first < second);
}

static void compare_with_case(backend *b, const struct switch_case *with)
{
    compare_integers(b, R0, &(struct value){.kind = I64, .place = at_constant(with->number)}, true);
}

/* The table holds distances from itself, so it needs no relocations. */
static void emit_jump_table(backend *b, const struct switch_case *cases, uint64_t span, const char *otherwise)
{
    const char *table = new_label(b);
    uint64_t lowest = (uint64_t)cases->number;
    move(b, at_register(R1), at_constant(cases->number));
    put_rr(b, "sgr", R0, R1);
    put_ri(b, "clgfi", R0, (int64_t)span);
    jump_if(b, IF_GREATER, otherwise);
    put(b, "sllg\t%%r1,%%r0,2");
    put(b, "larl\t%%r14,%s", table);
    put(b, "agf\t%%r14,0(%%r1,%%r14)");
    put(b, "br\t%%r14");
    put(b, ".balign\t4");
    put_label(b, table);
    for (uint64_t i = 0; i <= span; i++)
        put(b, ".long\t%s-%s", (uint64_t)cases->number - lowest == i ? cases++->label : otherwise, table);
}

/* Searches sorted cases for the number in r0, by halves. */
static void emit_cases(backend *b, const struct switch_case *cases, size_t count, const char *otherwise)
{
    if (count <= MOST_LINEAR_CASES) {
        for (size_t i = 0; i < count; i++) {
            compare_with_case(b, &cases[i]);
            jump_if(b, IF_EQUAL, cases[i].label);
        }
        jump_if(b, ALWAYS, otherwise);
        return;
    }
    uint64_t span = (uint64_t)cases[count - 1].number - (uint64_t)cases[0].number;
    if (count >= FEWEST_TABLE_CASES && span < TABLE_SPARSENESS * count) {
        emit_jump_table(b, cases, span, otherwise);
        return;
    }
    size_t half = count / 2;
    const char *lower = new_label(b);
    compare_with_case(b, &cases[half]);
    jump_if(b, IF_LESS, lower);
    emit_cases(b, cases + half, count - half, otherwise);
    put_label(b, lower);
    emit_cases(b, cases, half, otherwise);
}

void emit_switch(backend *b, const struct node *node)
{
    size_t count = node->operation->successor_count - 1;
    struct switch_case *cases = NEW(b, struct switch_case, count);
    for (size_t i = 0; i < count; i++)
        cases[i] = (struct switch_case){node->in[i + 1]->place.number, successor(b, node, i + 1)->label};
    qsort(cases, count, sizeof *cases, compare_cases);
    put_rr(b, node->in[0]->kind == I64 ? "lgr" : "lgfr", R0, operand_register(b, node->in[0], R0));
    emit_cases(b, cases, count, successor(b, node, 0)->label);
}

/* A jump into its own middle, where there is no valid instruction. */
void emit_trap(backend *b, const struct node *node)
{
    (void)node;
    put(b, "j\t.+2");
}
