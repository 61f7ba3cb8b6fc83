/* Generated routines: finding the one that a module has for this target, or making it.
 *
 * A routine is written with whatever types suit it, and is legalized like any other function. */
#include "dag/support/text.h"
#include "legalize/rules/rules.h"

/* Such as lgl.udiv.i256 or lgl.uitofp.i128.float. */
static const char *routine_name(builder *b, const char *stem, const operation *o)
{
    struct text name = {.context = b->context};
    type_id first = type_of(b, o->in[0]);
    text_format(&name, "lgl.%s", stem);
    if (type_bits(b, first))
        text_format(&name, ".%s", type_name(b->context, first));
    if (o->result_count && o->types[0] != first)
        text_format(&name, ".%s", type_name(b->context, o->types[0]));
    return text_string(&name);
}

static signature_id generated_signature(builder *b, const operation *o)
{
    type_id *types = SCRATCH(b->context, type_id, o->count);
    for (uint32_t i = 0; i < o->count; i++)
        types[i] = type_of(b, o->in[i]);
    return signature_of_types(b->context, types, o->count, o->types, o->result_count);
}

/* A routine branches on its parameters, so they are frozen: poison must not reach a branch. */
static void define_routine(builder *caller, struct symbol *symbol, const operation *o, rule *body)
{
    VECTOR_PUSH(caller->context, caller->f->module->new_routines, symbol->id);
    symbol->signature = generated_signature(caller, o);
    symbol->source_signature = 0;
    symbol->made_for = target_fingerprint(caller->target);
    lgl_function *f = function_new(caller->f->module, symbol);
    type_id *types = SCRATCH(f->context, type_id, o->count);
    for (uint32_t i = 0; i < o->count; i++)
        types[i] = type_of(caller, o->in[i]);
    builder b = builder_at(f, block_new(f, "entry", types, o->count));
    b.target = caller->target;
    value *params = SCRATCH(f->context, value, o->count);
    for (uint32_t i = 0; i < o->count; i++) {
        value param = result_at(f, block_at(f, 0)->params, i);
        params[i] = type_bits(&b, types[i]) ? unary(&b, OP_FREEZE, param) : param;
    }
    give(&b, body(&b, &(operation){o->op, 0, o->detail, o->count, o->result_count, params, o->types}));
    make_fair_copy(symbol);
    symbol->flags |= SYMBOL_GENERATED;
    symbol->linkage = LINKAGE_INTERNAL;
}

/* A function of that name that was made for another target, or came with the input, is left alone. */
const struct symbol *generated_routine(builder *b, const char *stem, const operation *o, rule *body)
{
    const char *usual = routine_name(b, stem, o);
    for (uint32_t n = 0;; n++) {
        const char *name = n ? scratch_format(b->context, "%s.%u", usual, n) : usual;
        struct symbol *symbol = module_find(b->f->module, name);
        if (!symbol) {
            symbol = module_add(b->f->module, name, SYMBOL_FUNCTION);
            symbol->space = b->f->symbol->space;
            symbol->flags = SYMBOL_LOCAL;
        }
        if (symbol->kind != SYMBOL_FUNCTION)
            fail(b->context, LGL_ERROR_INVALID, "@%s is data, but names that start with lgl. are for routines", name);
        if (!symbol->function && !(symbol->flags & SYMBOL_GENERATED))
            define_routine(b, symbol, o, body);
        if (symbol->made_for == target_fingerprint(b->target))
            return symbol;
    }
}

value call_generated(builder *b, const char *stem, const operation *o, rule *body)
{
    value *in = SCRATCH(b->context, value, 1 + o->count);
    in[0] = address_of(b, generated_routine(b, stem, o, body));
    for (uint32_t i = 0; i < o->count; i++)
        in[1 + i] = o->in[i];
    operation call = {OP_CALL, 0, generated_signature(b, o), 1 + o->count, o->result_count, NULL, NULL};
    return rebuild(b, &call, in, o->types);
}
