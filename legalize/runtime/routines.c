/* Calls in place of operations: to the target's runtime, and to routines that we generate.
 *
 * A generated routine is written with whatever types suit it, and is legalized like any other function. */
#include "dag/support/text.h"
#include "legalize/rules/rules.h"

#include <string.h>

const char *mode_name(type_id type)
{
    static const char floats[][3] = {"hf", "bf", "sf", "df", "xf", "tf", "if"};
    switch (type) {
    case TYPE_I8: return "qi";
    case TYPE_I16: return "hi";
    case TYPE_I32: return "si";
    case TYPE_I64: return "di";
    case TYPE_I128: return "ti";
    default: return type >= TYPE_HALF && type <= TYPE_PPC_FP128 ? floats[type - TYPE_HALF] : NULL;
    }
}

const char *float_routine(builder *b, enum op op, type_id type)
{
    static const char libm_suffixes[][8] = {"f16", "bf16", "f", "", "f64x", "f128", "ibm128"};
    const char *stem = op_table[op].routine_stem;
    if (!stem)
        return NULL;
    if (op_is(op, TRAIT_LIBM))
        return target_routine(b->target, scratch_format(b->context, "%s%s", stem, libm_suffixes[type - TYPE_HALF]));
    return target_routine(b->target,
                          scratch_format(b->context, "__%s%s%d", stem, mode_name(type), op == OP_POWI ? 2 : 3));
}

/* With no extension given, the parameters are plain. */
static signature_id signature_for(builder *b, const value *in, uint32_t count, const type_id *types,
                                  uint32_t result_count, enum extension extension)
{
    struct param *params = SCRATCH(b->context, struct param, count + result_count);
    for (uint32_t i = 0; i < count + result_count; i++) {
        params[i] = (struct param){.type = i < count ? type_of(b, in[i]) : types[i - count]};
        if (extension && i < count && is_integer(b, params[i].type) &&
            type_bits(b, params[i].type) < type_bits(b, b->target->widest))
            params[i].flags = extension == EXTEND_SIGN ? PARAM_SIGNEXT : PARAM_ZEROEXT;
    }
    return signature_intern(b->context,
                            &(struct signature){params, params + count, count, result_count, count, 0, false});
}

static value call(builder *b, const struct symbol *callee, signature_id signature, const operation *o)
{
    value *in = SCRATCH(b->context, value, 1 + o->count);
    in[0] = address_of(b, callee);
    memcpy(in + 1, o->in, o->count * sizeof *in);
    return rebuild(b, &(operation){OP_CALL, 0, signature, 1 + o->count, o->result_count, NULL, NULL}, in, o->types);
}

static struct symbol *declare(builder *b, const char *name, signature_id signature, uint32_t flags)
{
    struct symbol *symbol = module_add(b->f->module, name, SYMBOL_FUNCTION);
    symbol->signature = signature;
    symbol->space = b->f->symbol->space;
    symbol->flags = flags;
    return symbol;
}

value call_runtime(builder *b, const char *symbol, type_id result, const value *in, uint32_t count,
                   enum extension extension)
{
    operation o = {.count = count, .result_count = result != TYPE_NONE, .in = in, .types = &result};
    signature_id signature = signature_for(b, in, count, &result, o.result_count, extension);
    struct symbol *callee = module_find(b->f->module, symbol);
    if (!callee)
        callee = declare(b, symbol, signature, SYMBOL_RUNTIME);
    if (callee->flags & SYMBOL_RUNTIME && !callee->function)
        legalize_declaration(callee, b->target);
    value returned = call(b, callee, signature, &o);
    return o.result_count ? returned : b->chain;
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
    value params[MOST_MERGEABLE_OPERANDS] = {0};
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
    signature_id signature = signature_for(b, o->in, o->count, o->types, o->result_count, EXTEND_ANY);
    struct symbol *symbol = module_find(b->f->module, name);
    if (!symbol)
        symbol = declare(b, name, signature, SYMBOL_LOCAL);
    if (symbol->kind != SYMBOL_FUNCTION)
        fail(b->context, LGL_ERROR_INVALID, "@%s is data, but names that start with lgl. are for routines", name);
    if (!symbol->function && !(symbol->flags & SYMBOL_GENERATED)) {
        symbol->signature = signature;
        symbol->source_signature = 0;
        define_routine(b, symbol, o, body);
    }
    return call(b, symbol, signature, o);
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
