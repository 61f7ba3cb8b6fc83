/* A module's symbols, and the order in which the reader goes through them. */
#include "tools/llvm/debug.h"
#include "tools/llvm/passed_on.h"
#include "tools/llvm/read/reader.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

enum { MOST_QUOTED = 600 };

typedef void symbol_step(struct reader *r, LLVMValueRef global, struct symbol *symbol);

static struct symbol *add_symbol(struct reader *r, const char *name, enum symbol_kind kind)
{
    ARENA_PUSH(r->context, &r->bridge->arena, r->bridge->sources, (struct source_symbol){0});
    return module_add(r->module, name, kind);
}

static bool is_taken(struct reader *r, const char *name)
{
    LLVMModuleRef module = r->bridge->module;
    return module_find(r->module, name) || LLVMGetNamedFunction(module, name) || LLVMGetNamedGlobal(module, name) ||
           LLVMGetNamedGlobalAlias(module, name, strlen(name)) || LLVMGetNamedGlobalIFunc(module, name, strlen(name));
}

struct symbol *invent_symbol(struct reader *r, const char *stem, enum symbol_kind kind)
{
    for (uint32_t number = r->module->symbols.count;; number++) {
        const char *name = scratch_format(r->context, "%s.%u", stem, number);
        if (!is_taken(r, name))
            return add_symbol(r, name, kind);
    }
}

static enum linkage read_linkage(LLVMValueRef global)
{
    switch (LLVMGetLinkage(global)) {
    case LLVMExternalLinkage:
    case LLVMAppendingLinkage: return LINKAGE_EXTERNAL;
    case LLVMInternalLinkage:
    case LLVMPrivateLinkage: return LINKAGE_INTERNAL;
    case LLVMCommonLinkage: return LINKAGE_COMMON;
    default: return LINKAGE_WEAK;
    }
}

static uint32_t read_symbol_flags(struct reader *r, LLVMValueRef global)
{
    uint32_t flags = LLVMIsDeclaration(global) || LLVMIsAGlobalIFunc(global) ? 0 : SYMBOL_DEFINED;
    if (LLVMIsAGlobalVariable(global))
        flags |= (LLVMIsGlobalConstant(global) ? SYMBOL_CONSTANT : 0U) |
                 (LLVMIsThreadLocal(global) ? SYMBOL_THREAD_LOCAL : 0U);
    if (LLVMIsAFunction(global) && flags & SYMBOL_DEFINED && named_attribute(global, "strictfp"))
        flags |= SYMBOL_STRICT;
    if (LLVMGetVisibility(global) == LLVMHiddenVisibility)
        flags |= SYMBOL_HIDDEN;
    if (read_linkage(global) == LINKAGE_INTERNAL || (r->whole && is_dso_local(r->bridge, global)))
        flags |= SYMBOL_LOCAL;
    return flags;
}

/* A function's body must be legalized, so it stays, as a weak one. Data can be left to its real definition. */
static void drop_borrowed_data(LLVMValueRef global, struct symbol *symbol)
{
    if (symbol->kind != SYMBOL_DATA || LLVMGetLinkage(global) != LLVMAvailableExternallyLinkage)
        return;
    symbol->linkage = LINKAGE_EXTERNAL;
    symbol->flags &= ~(uint32_t)SYMBOL_DEFINED;
}

static void declare(struct reader *r, LLVMValueRef global, enum symbol_kind kind)
{
    const char *name = name_of(global);
    struct symbol *symbol = *name ? add_symbol(r, name, kind) : invent_symbol(r, "unnamed", kind);
    symbol->linkage = read_linkage(global);
    symbol->flags = read_symbol_flags(r, global);
    symbol->space = LLVMGetPointerAddressSpace(LLVMTypeOf(global));
    if (LLVMIsAFunction(global) || LLVMIsAGlobalVariable(global)) {
        const char *section = LLVMGetSection(global);
        symbol->section = section && *section ? module_string(r->module, section) : NULL;
        symbol->align = LLVMGetAlignment(global);
    }
    drop_borrowed_data(global, symbol);
    r->bridge->sources.items[symbol->id - 1].global = global;
    map_add(&r->bridge->symbols, global, symbol);
}

/* Lists such as llvm.used speak to LLVM, and are no data. */
static bool is_directive(LLVMValueRef global)
{
    return is_reserved_name(name_of(global)) && LLVMGetLinkage(global) == LLVMAppendingLinkage;
}

static void declare_all(struct reader *r)
{
    LLVMModuleRef module = r->bridge->module;
    for (LLVMValueRef v = LLVMGetFirstGlobal(module); v; v = LLVMGetNextGlobal(v))
        if (!is_directive(v))
            declare(r, v, SYMBOL_DATA);
    for (LLVMValueRef v = LLVMGetFirstFunction(module); v; v = LLVMGetNextFunction(v))
        if (!is_intrinsic(v))
            declare(r, v, keeps_scalable_signature(r, v) ? SYMBOL_DATA : SYMBOL_FUNCTION);
    for (LLVMValueRef v = LLVMGetFirstGlobalAlias(module); v; v = LLVMGetNextGlobalAlias(v))
        declare(r, v, r->whole ? SYMBOL_ALIAS : SYMBOL_DATA);
    for (LLVMValueRef v = LLVMGetFirstGlobalIFunc(module); v; v = LLVMGetNextGlobalIFunc(v))
        declare(r, v, SYMBOL_DATA);
}

static void survey(struct reader *r, LLVMValueRef global, struct symbol *symbol)
{
    if (symbol->kind == SYMBOL_FUNCTION) {
        check_scalable_function(r, global);
        foresee_signature(r, global);
    }
    if (!(symbol->flags & SYMBOL_DEFINED))
        return;
    if (symbol->kind == SYMBOL_FUNCTION)
        survey_function(r, global, &r->bridge->sources.items[symbol->id - 1]);
    else if (r->whole && LLVMIsAGlobalVariable(global))
        foresee_initializer(r, global);
}

static void read_code(struct reader *r, LLVMValueRef function, struct symbol *symbol)
{
    if (symbol->kind != SYMBOL_FUNCTION)
        return;
    symbol->signature = signature_of(r->bridge, function);
    r->bridge->sources.items[symbol->id - 1].signature = symbol->signature;
    const struct symbol *personality =
        LLVMHasPersonalityFn(function) ? map_find(&r->bridge->symbols, LLVMGetPersonalityFn(function)) : NULL;
    read_attributes(r->module, function, symbol);
    symbol->personality = personality ? personality->id : 0;
    if (symbol->flags & SYMBOL_DEFINED)
        read_function(r, function, symbol);
}

static void read_data(struct reader *r, LLVMValueRef global, struct symbol *symbol)
{
    if (LLVMIsAFunction(global) && symbol->kind == SYMBOL_DATA && symbol->flags & SYMBOL_DEFINED)
        fail(r->context, LGL_ERROR_UNSUPPORTED, "an entry with scalable vectors can only go from LLVM IR to LLVM IR");
    if (LLVMIsAGlobalIFunc(global))
        fail(r->context, LGL_ERROR_UNSUPPORTED, "an ifunc can only go from LLVM IR to LLVM IR");
    if (symbol->kind != SYMBOL_FUNCTION)
        read_contents(r, global, symbol);
}

/* Printing an instruction costs as much as the whole module, so only a failure does it. */
const char *bridge_quote(lgl_context *context, void *origin)
{
    return scratch_format(context, "%.*s", MOST_QUOTED, take_string(context, LLVMPrintValueToString(origin)));
}

/* What is left is a declaration. */
static void refuse_symbol(struct reader *r, struct symbol *symbol)
{
    lgl_context *context = r->context;
    LLVMValueRef instruction = r->instruction;
    const char *block = instruction ? name_of(LLVMBasicBlockAsValue(LLVMGetInstructionParent(instruction))) : "";
    prefix_message(context, "in @%s%s%s: ", symbol->name, *block ? ", block %" : "", block);
    LLVMMetadataRef place = instruction ? LLVMInstructionGetDebugLoc(instruction) : NULL;
    refuse_function(context, r->bridge->listener, symbol, location_of(r, place, instruction));
    r->bridge->sources.items[symbol->id - 1].is_refused = true;
    if (symbol->function)
        function_free(symbol->function);
    if (symbol->kind == SYMBOL_FUNCTION)
        symbol->signature = signature_of_types(context, NULL, 0, NULL, 0);
    r->instruction = NULL;
    r->records = (record_list){0};
    r->depth = 0;
}

static void take_step(struct reader *r, symbol_step *step, struct symbol *symbol)
{
    const struct source_symbol source = r->bridge->sources.items[symbol->id - 1];
    struct guard guard;
    if (source.is_refused)
        return;
    if (GUARD_FAILED(r->context, &guard)) {
        refuse_symbol(r, symbol);
        return;
    }
    use_vscale(r->bridge, source.vscale);
    step(r, source.global, symbol);
    guard_leave(r->context, &guard);
}

static void for_each_symbol(struct reader *r, symbol_step *step)
{
    for (uint32_t i = 0; i < r->module->symbols.count; i++)
        take_step(r, step, r->module->symbols.items[i]);
}

static void read_directives(struct reader *r)
{
    LLVMModuleRef module = r->bridge->module;
    size_t length;
    const char *assembly = LLVMGetModuleInlineAsm(module, &length);
    if (strspn(assembly, " \t\n") < length)
        fail(r->context, LGL_ERROR_UNSUPPORTED, "module-level inline assembly can only go from LLVM IR to LLVM IR");
    LLVMValueRef constructors = LLVMGetNamedGlobal(module, "llvm.global_ctors");
    LLVMValueRef destructors = LLVMGetNamedGlobal(module, "llvm.global_dtors");
    if (constructors)
        read_constructors(r, constructors, ".init_array");
    if (destructors)
        read_constructors(r, destructors, ".fini_array");
}

static const char *kept_string(lgl_module *module, const char *string)
{
    return string && *string ? module_string(module, string) : NULL;
}

lgl_module *bridge_read(struct bridge *bridge, lgl_target *target, bool whole)
{
    lgl_context *context = bridge->context;
    lgl_module *module = module_new(context);
    module->triple = kept_string(module, bridge_triple(bridge));
    read_machine(bridge, module);
    module->data_layout = kept_string(module, bridge_layout(bridge));
    choose_layout(bridge, module->data_layout, target);
    struct reader r = {.bridge = bridge, .context = context, .module = module, .target = target, .whole = whole};
    bridge->symbols = r.intrinsics = r.blocks = r.weights = r.vscale_users = r.entries =
        map_new(context, &bridge->arena);
    bridge->sources.count = 0;
    spell_intrinsics_as_calls(&r);
    add_scalable_entries(&r);
    r.record_facts = find_record_facts(bridge);
    declare_all(&r);
    choose_vscales(&r);
    for_each_symbol(&r, survey);
    for_each_symbol(&r, read_symbol_debug);
    for_each_symbol(&r, read_code);
    if (whole) {
        for_each_symbol(&r, read_data);
        read_directives(&r);
    }
    return module;
}
