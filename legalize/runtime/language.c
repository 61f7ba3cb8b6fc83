/* Control flow in generated routines. */
#include "legalize/runtime/language.h"

#include "legalize/runtime/runtime.h"

#include <string.h>

struct statement {
    value *const *variables;
    uint32_t count;
    block_id body, after;
};

static block_id block_with_variables(builder *b, const struct statement *s, const char *name, uint32_t count)
{
    type_id *types = SCRATCH(b->context, type_id, count);
    for (uint32_t i = 0; i < count; i++)
        types[i] = type_of(b, *s->variables[i]);
    return block_new(b->f, name, types, count);
}

static void enter_with_variables(builder *b, const struct statement *s, block_id block)
{
    value *const *variable = s->variables;
    builder_enter(b, block);
    FOR_EACH_RESULT (b->f, v, block_at(b->f, block)->params)
        **variable++ = v;
}

/* To the body if the condition holds, and past it if not, or if there is none. */
static void branch_with_variables(builder *b, const struct statement *s, value condition)
{
    block_id successors[] = {s->body, s->after};
    value *in = SCRATCH(b->context, value, 1 + 2 * (size_t)s->count);
    uint32_t count = 0;
    if (condition)
        in[count++] = condition;
    for (uint32_t k = !condition; k < 2; k++)
        for (uint32_t i = 0; i < s->count && block_at(b->f, successors[k])->params; i++)
            in[count++] = *s->variables[i];
    build_terminator(b, condition ? OP_BR_IF : OP_BR, in, count, successors + !condition, condition ? 2 : 1);
}

struct statement *statement_begin(builder *b, bool repeats, value condition, value *const *variables)
{
    if (is_zero(b, condition))
        return NULL;
    struct statement *s = SCRATCH(b->context, struct statement, 1);
    *s = (struct statement){.variables = variables};
    while (variables[s->count])
        s->count++;
    s->body = block_with_variables(b, s, repeats ? "loop" : "then", repeats ? s->count : 0);
    s->after = block_with_variables(b, s, "next", s->count);
    if (repeats && is_constant(b, condition))
        branch_with_variables(b, &(struct statement){variables, s->count, s->body, s->body}, 0);
    else
        branch_with_variables(b, s, condition);
    enter_with_variables(b, s, s->body);
    return s;
}

struct statement *statement_end(builder *b, const struct statement *statement, value again)
{
    if (!block_at(b->f, b->block)->terminator)
        branch_with_variables(b, statement, again);
    enter_with_variables(b, statement, statement->after);
    return NULL;
}

void statement_leave_if(builder *b, const struct statement *loop, value condition)
{
    struct statement rest = *loop;
    rest.body = block_new(b->f, "more", NULL, 0);
    branch_with_variables(b, &rest, compare_to(b, condition, TEST_EQ, 0));
    builder_enter(b, rest.body);
}

void give(builder *b, value result)
{
    uint32_t count = signature_at(b->context, b->f->symbol->signature)->result_count;
    build_terminator(b, OP_RET, (value[]){first_of(b, result), second_of(b, result)}, count, NULL, 0);
}

block_id loop_begin(builder *b, value *values, uint32_t count)
{
    type_id *types = SCRATCH(b->context, type_id, count);
    for (uint32_t i = 0; i < count; i++)
        types[i] = type_of(b, values[i]);
    block_id head = block_new(b->f, "loop", types, count);
    build_terminator(b, OP_BR, values, count, &head, 1);
    builder_enter(b, head);
    FOR_EACH_RESULT (b->f, v, block_at(b->f, head)->params)
        *values++ = v;
    return head;
}

void loop_end(builder *b, block_id head, value condition, const value *next, uint32_t count)
{
    block_id done = block_new(b->f, "done", NULL, 0);
    value *in = SCRATCH(b->context, value, 1 + count);
    in[0] = condition;
    memcpy(in + 1, next, count * sizeof *in);
    build_terminator(b, OP_BR_IF, in, 1 + count, (block_id[]){head, done}, 2);
    builder_enter(b, done);
}
