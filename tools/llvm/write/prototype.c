/* Signatures as LLVM function types, with those attributes of the source's that lowering leaves true. */
#include "tools/llvm/write/writer.h"

#include <string.h>

static const char *const none[] = {NULL};

static LLVMTypeRef *param_types(struct writer *w, const struct param *params, uint32_t count)
{
    LLVMTypeRef *types = SCRATCH(w->context, LLVMTypeRef, count);
    for (uint32_t i = 0; i < count; i++)
        types[i] = llvm_type(w->bridge, params[i].type);
    return types;
}

/* How many parameters make the argument that starts at this one. */
static uint32_t argument_span(const struct signature *s, uint32_t first)
{
    uint32_t end = first + 1;
    while (s->params[first].flags & (PARAM_STRUCT | PARAM_ARRAY) && end < s->param_count && end != s->fixed_count &&
           s->params[end].flags & PARAM_MEMBER)
        end++;
    return end - first;
}

static LLVMTypeRef argument_type(struct writer *w, const struct param *params, uint32_t span)
{
    LLVMTypeRef *types = param_types(w, params, span);
    bool is_array = params->flags & PARAM_ARRAY;
    for (uint32_t i = 1; i < span; i++)
        is_array &= types[i] == types[0];
    if (is_array)
        return LLVMArrayType2(types[0], span);
    return params->flags & (PARAM_STRUCT | PARAM_ARRAY) ? LLVMStructTypeInContext(w->bridge->llvm, types, span, false)
                                                        : types[0];
}

/* For each parameter, the number of the argument that holds it; and then how many there are. */
static const unsigned *argument_numbers(struct writer *w, const struct signature *s)
{
    unsigned *numbers = SCRATCH(w->context, unsigned, s->param_count + 1);
    unsigned number = 0;
    for (uint32_t i = 0; i < s->param_count; number++)
        for (uint32_t span = argument_span(s, i); span--;)
            numbers[i++] = number;
    numbers[s->param_count] = number;
    return numbers;
}

static struct prototype unchanged_prototype(struct writer *w, const struct signature *signature, LLVMValueRef source)
{
    unsigned count = argument_count(source);
    LLVMTypeRef *arguments = SCRATCH(w->context, LLVMTypeRef, count);
    for (unsigned i = 0; i < count; i++)
        arguments[i] = LLVMTypeOf(argument_at(source, i));
    return (struct prototype){signature, function_type_of(source), arguments, count, source, true, {0}};
}

static bool is_legal_at_depth(struct writer *w, LLVMTypeRef type, unsigned depth)
{
    if (!is_aggregate(type))
        return !leaf_count(w->bridge, type) || target_holds(w->target, flatten(w->bridge, type)->leaves[0]);
    bool *known = map_find(&w->legal_aggregates, type);
    if (known)
        return *known;
    bool all_are = depth <= LIMIT_NESTING;
    for (unsigned i = 0; all_are && i < LLVMGetNumContainedTypes(type); i++)
        all_are = is_legal_at_depth(w, member_type(type, i), depth + 1);
    known = map_add_new(&w->legal_aggregates, type, sizeof *known);
    *known = all_are;
    return all_are;
}

static bool is_legal(struct writer *w, LLVMTypeRef type)
{
    return !is_scalable(w->bridge, type) && (!w->target || is_legal_at_depth(w, type, 0));
}

bool has_illegal_aggregate(struct writer *w, LLVMValueRef holder)
{
    for (unsigned i = 0; i <= argument_count(holder); i++) {
        LLVMTypeRef type = i ? LLVMTypeOf(argument_at(holder, i - 1)) : LLVMGetReturnType(function_type_of(holder));
        if ((is_aggregate(type) || is_scalable_vector(type)) && !is_legal(w, type))
            return true;
    }
    return false;
}

static bool keeps_result(struct writer *w, const struct prototype *p)
{
    LLVMTypeRef type = p->source ? LLVMGetReturnType(function_type_of(p->source)) : NULL;
    return type && is_legal(w, type) && leaf_count(w->bridge, type) == p->signature->result_count;
}

struct prototype prototype_for(struct writer *w, signature_id signature, LLVMValueRef source)
{
    const struct signature *s = signature_at(w->context, signature);
    signature_id before = source ? signature_of(w->bridge, source) : 0;
    if (before == signature && !has_illegal_aggregate(w, source))
        return unchanged_prototype(w, s, source);
    struct prototype p = {.signature = s, .arguments = SCRATCH(w->context, LLVMTypeRef, s->param_count)};
    for (uint32_t i = 0; i < s->param_count; i += argument_span(s, i))
        p.arguments[p.count++] = argument_type(w, s->params + i, argument_span(s, i));
    if (source && w->target)
        p.plan = abi_plan(w->target, before);
    p.source = p.plan.lowered == signature ? source : NULL;
    LLVMTypeRef result = keeps_result(w, &p)
                             ? LLVMGetReturnType(function_type_of(source))
                             : tuple_type(w, param_types(w, s->results, s->result_count), s->result_count);
    p.type = LLVMFunctionType(result, p.arguments, argument_numbers(w, s)[s->fixed_count], s->variadic);
    return p;
}

static void copy_attributes(struct writer *w, LLVMValueRef holder, LLVMAttributeIndex to, LLVMValueRef source,
                            LLVMAttributeIndex from, const char *const *dropped)
{
    struct attributes attributes = attributes_at(w->context, source, from);
    for (unsigned i = 0; i < attributes.count; i++) {
        const char *const *name = dropped;
        while (*name && !attribute_is(attributes.items[i], *name))
            name++;
        if (!*name)
            add_attribute(holder, to, attributes.items[i]);
    }
}

/* LLVM takes `sret` only on the first two parameters of a function without a result. */
static uint32_t spellable_flags(const struct prototype *p, LLVMAttributeIndex index, uint32_t flags)
{
    return index > 2 || p->signature->result_count ? flags & ~(uint32_t)PARAM_SRET : flags;
}

static void add_flags(struct writer *w, LLVMValueRef holder, LLVMAttributeIndex index, struct param param)
{
    LLVMContextRef llvm = w->bridge->llvm;
    if (type_at(w->context, param.type)->kind != KIND_INT || type_at(w->context, param.type)->lanes)
        param.flags &= ~(uint32_t)(PARAM_SIGNEXT | PARAM_ZEROEXT | PARAM_NOEXT);
    for (unsigned bit = 0; bit < PARAM_FLAG_ATTRIBUTES; bit++) {
        unsigned kind = w->bridge->flag_attributes[bit];
        uint32_t flag = kind ? param.flags & 1U << bit : 0;
        if (flag & (PARAM_BYVAL | PARAM_SRET))
            add_attribute(holder, index,
                          LLVMCreateTypeAttribute(llvm, kind, LLVMArrayType2(integer_type(w, 8), param.size)));
        else if (flag)
            add_attribute(holder, index, LLVMCreateEnumAttribute(llvm, kind, 0));
    }
    if (param.flags & (PARAM_BYVAL | PARAM_SRET) && param.align)
        add_named_attribute(holder, index, "align", param.align);
}

/* The parts of an argument are numbered, if it has several. */
static void name_parts(struct writer *w, LLVMValueRef function, LLVMValueRef argument, const struct passing *passings,
                       uint32_t leaves, const unsigned *numbers)
{
    const char *name = name_of(argument);
    bool is_one = numbers[passings->first] == numbers[passings[leaves - 1].first + passings[leaves - 1].count - 1];
    uint32_t named = 0;
    for (const struct passing *passing = passings; *name && passing < passings + leaves; passing++)
        for (uint32_t i = 0; i < passing->count; i++) {
            const char *part = is_one ? name : scratch_format(w->context, "%s.%u", name, named++);
            LLVMSetValueName2(LLVMGetParam(function, numbers[passing->first + i]), part, strlen(part));
        }
}

/* Hands on the names of all arguments, and the attributes of those that pass as they did, which it marks. */
static void inherit_arguments(struct writer *w, LLVMValueRef holder, const struct prototype *p, const unsigned *numbers,
                              bool *is_done)
{
    static const char *const about_result[] = {"returned", NULL};
    const struct passing *passing = p->plan.params;
    for (unsigned i = 0; i < argument_count(p->source); i++) {
        LLVMValueRef argument = argument_at(p->source, i);
        uint32_t leaves = leaf_count(w->bridge, LLVMTypeOf(argument));
        if (!leaves)
            continue;
        unsigned number = numbers[passing->first];
        uint32_t flags = p->signature->params[passing->first].flags;
        if (passing->kind == PASS_PARTS && p->arguments[number] == LLVMTypeOf(argument) &&
            spellable_flags(p, number + 1, flags) == flags) {
            copy_attributes(w, holder, number + 1, p->source, i + 1, keeps_result(w, p) ? none : about_result);
            is_done[number] = true;
        }
        if (LLVMIsAFunction(holder))
            name_parts(w, holder, argument, passing, leaves, numbers);
        passing += leaves;
    }
}

static bool passes_by_pointer(struct writer *w, const struct prototype *p)
{
    const struct signature *before = signature_at(w->context, signature_of(w->bridge, p->source));
    for (uint32_t i = 0; i < before->param_count; i++)
        if (p->plan.params[i].kind == PASS_POINTER)
            return true;
    for (uint32_t i = 0; i < before->result_count; i++)
        if (p->plan.results[i].kind == PASS_POINTER)
            return true;
    return false;
}

void decorate(struct writer *w, LLVMValueRef holder, const struct prototype *p)
{
    /* `allocsize` names parameters by number. A pointer that lowering adds is memory that the callee touches. */
    static const char *const about_numbers[] = {"allocsize", NULL};
    static const char *const about_memory_too[] = {"allocsize", "memory", "speculatable", NULL};
    const struct signature *s = p->signature;
    (LLVMIsAFunction(holder) ? LLVMSetFunctionCallConv : LLVMSetInstructionCallConv)(holder, s->convention);
    const unsigned *numbers = argument_numbers(w, s);
    bool *is_done = SCRATCH_ZEROED(w->context, bool, s->param_count);
    if (p->source) {
        copy_attributes(w, holder, FUNCTION_INDEX, p->source, FUNCTION_INDEX,
                        passes_by_pointer(w, p) ? about_memory_too : about_numbers);
        inherit_arguments(w, holder, p, numbers, is_done);
    }
    for (uint32_t i = 0; i < s->param_count; i++) {
        struct param param = s->params[i];
        param.flags = spellable_flags(p, numbers[i] + 1,
                                      param.flags & (param.flags & PARAM_GROUPING ? PARAM_INREG : PARAM_FLAGS));
        if (!is_done[numbers[i]])
            add_flags(w, holder, numbers[i] + 1, param);
    }
    if (keeps_result(w, p))
        copy_attributes(w, holder, LLVMAttributeReturnIndex, p->source, LLVMAttributeReturnIndex, none);
    else if (s->result_count == 1)
        add_flags(w, holder, LLVMAttributeReturnIndex, s->results[0]);
}
