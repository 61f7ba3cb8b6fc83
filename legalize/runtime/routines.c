/* Calls in place of operations: to routines that we generate.
 *
 * A generated routine is written with whatever types suit it, and is legalized like any other function. */
#include "dag/support/text.h"
#include "legalize/rules/rules.h"

#include <string.h>

static value call_routine_symbol(builder *b, const struct symbol *callee, signature_id signature, const operation *o)
{
    value *in = SCRATCH(b->context, value, 1 + o->count);
    in[0] = address_of(b, callee);
    memcpy(in + 1, o->in, o->count * sizeof *in);
    return rebuild(b, &(operation){OP_CALL, 0, signature, 1 + o->count, o->result_count, NULL, NULL}, in, o->types);
}

/* Such as lgl.udiv.i256 or lgl.uitofp.i544.float. */
static const char *routine_name(builder *b, const char *stem, const operation *o)
{
    struct text name = {.context = b->context};
    type_id first = type_of(b, o->in[0]);
    text_format(&name, "lgl.%s", stem);
    if (type_bits(b, first))
        text_format(&name, ".%s", type_name(b->context, first));
    if (o->types[0] != first)
        text_format(&name, ".%s", type_name(b->context, o->types[0]));
    return text_string(&name);
}

static void define_routine(builder *caller, struct symbol *symbol, const operation *o, rule *body)
{
    VECTOR_PUSH(caller->context, caller->f->module->new_routines, symbol->id);
    lgl_function *f = function_new(caller->f->module, symbol);
    type_id *types = SCRATCH(f->context, type_id, o->count);
    for (uint32_t i = 0; i < o->count; i++)
        types[i] = type_of(caller, o->in[i]);
    builder b = builder_at(f, block_new(f, "entry", types, o->count));
    b.target = caller->target;
    value params[MOST_FIXED_OPERANDS] = {0};
    for (uint32_t i = 0; i < o->count; i++)
        params[i] = result_at(f, block_at(f, 0)->params, i);
    value result = body(&b, &(operation){o->op, 0, o->detail, o->count, o->result_count, params, o->types});
    build_terminator(&b, OP_RET, (value[]){result, b.second}, o->result_count, NULL, 0);
    symbol->flags |= SYMBOL_GENERATED;
    symbol->linkage = LINKAGE_INTERNAL;
}

/* A routine that is there already, from this run or from an earlier one's output, is used. */
value call_generated(builder *b, const char *stem, const operation *o, rule *body)
{
    const char *name = routine_name(b, stem, o);
    type_id *types = SCRATCH(b->context, type_id, o->count);
    for (uint32_t i = 0; i < o->count; i++)
        types[i] = type_of(b, o->in[i]);
    signature_id signature = signature_of_types(b->context, types, o->count, o->types, o->result_count);
    struct symbol *symbol = module_find(b->f->module, name);
    if (!symbol) {
        symbol = module_add(b->f->module, name, SYMBOL_FUNCTION);
        symbol->space = b->f->symbol->space;
        symbol->flags = SYMBOL_LOCAL;
    }
    if (symbol->kind != SYMBOL_FUNCTION)
        fail(b->context, LGL_ERROR_INVALID, "@%s is data, but names that start with lgl. are for routines", name);
    if (!symbol->function && !(symbol->flags & SYMBOL_GENERATED)) {
        symbol->signature = signature;
        symbol->source_signature = 0;
        define_routine(b, symbol, o, body);
    }
    return call_routine_symbol(b, symbol, signature, o);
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
