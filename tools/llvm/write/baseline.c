/* The attributes of a function that the source did not have. Any function may come to call it, so it may count on
 * nothing but what they all do. */
#include "tools/llvm/write/writer.h"

#include <string.h>

/* Those that say which code is allowed, or how it is hardened and unwound. They hold if all functions agree. */
static const char *const shared_strings[] = {"target-cpu",
                                             "use-soft-float",
                                             "frame-pointer",
                                             "branch-target-enforcement",
                                             "sign-return-address",
                                             "sign-return-address-key",
                                             "guarded-control-stack",
                                             "probe-stack",
                                             "stack-probe-size",
                                             "backchain",
                                             "packed-stack",
                                             "no-jump-tables",
                                             "denormal-fp-math",
                                             "denormal-fp-math-f32"};

/* These only forbid or add, so they hold if any function has them. */
static const char *const cautions[] = {"noredzone",
                                       "noimplicitfloat",
                                       "fn_ret_thunk_extern",
                                       "uwtable",
                                       "speculative_load_hardening",
                                       "null_pointer_is_valid"};

static const char features_key[] = "target-features";

static llvm_list definitions_of(struct writer *w)
{
    llvm_list functions = {0};
    for (uint32_t i = 0; i < w->bridge->sources.count; i++)
        if (w->bridge->sources.items[i].block_count)
            SCRATCH_PUSH(w->context, functions, w->bridge->sources.items[i].global);
    for (symbol_id id = 1; !w->bridge->has_source && id <= w->module->symbols.count; id++)
        if (symbol_at(w->module, id)->function && !(symbol_at(w->module, id)->flags & SYMBOL_GENERATED) &&
            w->globals[id])
            SCRATCH_PUSH(w->context, functions, w->globals[id]);
    return functions;
}

/* Each with a comma before and after it. Functions with the same features give one list. */
static const char **feature_lists(struct writer *w, llvm_list functions)
{
    const char **lists = SCRATCH_ZEROED(w->context, const char *, functions.count + 1);
    struct map seen = map_new(w->context, &w->context->scratch);
    for (uint32_t i = 0, count = 0; i < functions.count; i++) {
        LLVMAttributeRef features = string_attribute(functions.items[i], features_key);
        if (map_find(&seen, features))
            continue;
        map_add(&seen, features, functions.items[i]);
        lists[count++] = scratch_format(w->context, ",%s,", string_attribute_text(functions.items[i], features_key));
    }
    return lists;
}

static bool all_have(const char *const *lists, const char *feature)
{
    while (*lists && strstr(*lists, feature))
        lists++;
    return !*lists;
}

/* To turn a unit off for a routine that takes floats would change where it looks for them. */
static bool passes_only_integers(struct writer *w, LLVMValueRef function)
{
    const struct signature *s = signature_at(w->context, signature_of(w->bridge, function));
    for (uint32_t i = 0; i < s->param_count + s->result_count; i++) {
        const struct type *type =
            type_at(w->context, (i < s->param_count ? s->params[i] : s->results[i - s->param_count]).type);
        if (type->kind == KIND_FLOAT || type->lanes)
            return false;
    }
    return true;
}

/* Those that all functions have, less those that any turns off. */
static void give_features(struct writer *w, LLVMValueRef function, llvm_list functions)
{
    const char **lists = feature_lists(w, functions);
    bool heeds_each = passes_only_integers(w, function);
    struct text common = {.context = w->context};
    text_add(&common, ",");
    for (const char **list = lists; *list; list++)
        for (const char *p = *list; p[1]; p = strchr(p + 1, ',')) {
            const char *feature = scratch_format(w->context, "%.*s", (int)strcspn(p + 1, ",") + 2, p);
            bool holds = (heeds_each && p[1] == '-') || all_have(lists, feature);
            if (holds && p[1] != ',' && !strstr(text_string(&common), feature))
                text_add(&common, feature + 1);
        }
    if (--common.bytes.count)
        add_string_attribute(function, features_key, text_string(&common) + 1);
}

static void give_shared(LLVMValueRef function, llvm_list functions, const char *key)
{
    LLVMAttributeRef shared = string_attribute(functions.items[0], key);
    for (uint32_t i = 1; shared && i < functions.count; i++)
        shared = string_attribute(functions.items[i], key) == shared ? shared : NULL;
    if (shared)
        add_attribute(function, FUNCTION_INDEX, shared);
}

static void give_caution(LLVMValueRef function, llvm_list functions, unsigned kind)
{
    LLVMAttributeRef caution = NULL;
    for (uint32_t i = 0; !caution && i < functions.count; i++)
        caution = LLVMGetEnumAttributeAtIndex(functions.items[i], FUNCTION_INDEX, kind);
    if (caution)
        add_attribute(function, FUNCTION_INDEX, caution);
}

static void define_baseline(struct writer *w, LLVMValueRef function, llvm_list functions)
{
    if (!functions.count)
        return;
    for (size_t i = 0; i < COUNT_OF(shared_strings); i++)
        give_shared(function, functions, shared_strings[i]);
    for (size_t i = 0; i < COUNT_OF(cautions); i++)
        give_caution(function, functions, attribute_kind(cautions[i]));
    give_features(w, function, functions);
}

static bool any_has_collector(llvm_list functions)
{
    for (uint32_t i = 0; i < functions.count; i++)
        if (LLVMGetGC(functions.items[i]))
            return true;
    return false;
}

void give_baseline(struct writer *w, LLVMValueRef function, const struct symbol *symbol)
{
    llvm_list functions = definitions_of(w);
    if (symbol->function)
        define_baseline(w, function, functions);
    /* A routine's loops must not be turned back into calls of a library that may not be there. */
    if (symbol->flags & SYMBOL_GENERATED)
        add_string_attribute(function, "no-builtins", "");
    /* The operation that the call stands for was no safepoint. */
    if (any_has_collector(functions))
        add_string_attribute(function, "gc-leaf-function", "");
}
