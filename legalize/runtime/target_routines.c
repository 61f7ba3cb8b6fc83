/* Calls in place of operations, to the routines that the target's own runtime has. */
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
static signature_id routine_signature(builder *b, const char *symbol, const operation *o, enum extension extension)
{
    struct param *params = SCRATCH(b->context, struct param, o->count + o->result_count);
    for (uint32_t i = 0; i < o->count + o->result_count; i++) {
        params[i] = (struct param){.type = i < o->count ? type_of(b, o->in[i]) : o->types[i - o->count]};
        if (extension && i < o->count && is_integer(b, params[i].type) &&
            type_bits(b, params[i].type) < type_bits(b, b->target->widest))
            params[i].flags = extension == EXTEND_SIGN ? PARAM_SIGNEXT : PARAM_ZEROEXT;
    }
    return signature_intern(b->context,
                            &(struct signature){.params = params,
                                                .results = params + o->count,
                                                .param_count = o->count,
                                                .result_count = o->result_count,
                                                .fixed_count = o->count,
                                                .convention = target_routine_convention(b->target, symbol)});
}

static const struct symbol *declared_routine(builder *b, const char *name, signature_id signature)
{
    struct symbol *symbol = module_find(b->f->module, name);
    if (!symbol) {
        symbol = module_add(b->f->module, name, SYMBOL_FUNCTION);
        symbol->signature = signature;
        symbol->space = b->f->symbol->space;
        symbol->flags = SYMBOL_RUNTIME;
    }
    if (symbol->flags & SYMBOL_RUNTIME && !symbol->function)
        legalize_declaration(symbol, b->target);
    return symbol;
}

value call_runtime_for(builder *b, const char *symbol, const operation *o, enum extension extension)
{
    signature_id signature = routine_signature(b, symbol, o, extension);
    value *in = SCRATCH(b->context, value, 1 + o->count);
    in[0] = address_of(b, declared_routine(b, symbol, signature));
    memcpy(in + 1, o->in, o->count * sizeof *in);
    operation call = {.op = OP_CALL, .detail = signature, .count = 1 + o->count, .result_count = o->result_count};
    return rebuild(b, &call, in, o->types);
}

value call_runtime(builder *b, const char *symbol, type_id result, const value *in, uint32_t count,
                   enum extension extension)
{
    operation o = {.count = count, .result_count = result != TYPE_NONE, .in = in, .types = &result};
    value returned = call_runtime_for(b, symbol, &o, extension);
    return o.result_count ? returned : b->chain;
}
