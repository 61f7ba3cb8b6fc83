/* Writing a module. New bodies grow beside the source's, from which they take what the graph does not hold; the old
 * ones go at the end, when nothing can ask for them any more. */
#include "tools/llvm/debug.h"
#include "tools/llvm/passed_on.h"
#include "tools/llvm/write/writer.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/BitWriter.h>
#include <string.h>

struct printed {
    struct owned owned;
    char *text;
    LLVMMemoryBufferRef bitcode;
};

typedef void symbol_step(struct writer *w, const struct symbol *symbol);

static void destroy_printed(lgl_context *context, struct owned *owned)
{
    LLVMDisposeMessage(((struct printed *)owned)->text);
    LLVMDisposeMemoryBuffer(((struct printed *)owned)->bitcode);
    memory_release(context, owned, sizeof(struct printed));
}

static LLVMValueRef global_for(struct writer *w, const struct symbol *symbol)
{
    const struct source_symbol *source = source_of(w, symbol->id);
    if (!source)
        return symbol->kind == SYMBOL_FUNCTION ? declare_function(w, symbol) : declare_data(w, symbol);
    bool is_refused = source->is_refused || (source->block_count && !symbol->function);
    bool has_changed = symbol->kind == SYMBOL_FUNCTION && !is_refused &&
                       (symbol->signature != source->signature || has_illegal_aggregate(w, source->global));
    return has_changed ? redeclare_function(w, symbol, source->global) : source->global;
}

static void declare(struct writer *w, const struct symbol *symbol)
{
    LLVMValueRef global = w->globals[symbol->id] = global_for(w, symbol);
    if (!symbol->function)
        return;
    uint32_t count = symbol->function->blocks.count;
    LLVMBasicBlockRef *blocks = arena_allocate(w->context, &w->bridge->arena, count * sizeof(LLVMBasicBlockRef));
    for (uint32_t i = 0; i < count; i++)
        blocks[i] = LLVMAppendBasicBlockInContext(w->bridge->llvm, global, "");
    w->bodies[symbol->id] = blocks;
}

static void define(struct writer *w, const struct symbol *symbol)
{
    bool is_new = !source_of(w, symbol->id);
    if (is_new && symbol->kind != SYMBOL_FUNCTION)
        define_data(w, symbol);
    if (!symbol->function)
        return;
    if (is_new && symbol->personality)
        LLVMSetPersonalityFn(w->globals[symbol->id], w->globals[symbol->personality]);
    write_function(w, symbol);
}

static void delete_old_body(struct writer *w, const struct symbol *symbol, const struct source_symbol *source)
{
    LLVMBasicBlockRef *blocks = w->bodies[symbol->id];
    bool is_in_place = source->global == w->globals[symbol->id];
    LLVMBasicBlockRef last = is_in_place ? LLVMGetPreviousBasicBlock(blocks[0]) : LLVMGetLastBasicBlock(source->global);
    for (LLVMBasicBlockRef block = last; block; block = LLVMGetPreviousBasicBlock(block))
        empty_block(w->bridge, block);
    for (uint32_t i = 0; i < source->block_count && i < symbol->function->blocks.count; i++)
        LLVMReplaceAllUsesWith(LLVMBasicBlockAsValue(source->blocks[i]), LLVMBasicBlockAsValue(blocks[i]));
    while (last) {
        LLVMBasicBlockRef previous = LLVMGetPreviousBasicBlock(last);
        LLVMDeleteBasicBlock(last);
        last = previous;
    }
}

static void retire_body(struct writer *w, const struct symbol *symbol)
{
    if (!symbol->function)
        return;
    if (source_of(w, symbol->id))
        delete_old_body(w, symbol, source_of(w, symbol->id));
    for (uint32_t i = 0; i < symbol->function->blocks.count; i++) {
        const char *name = block_at(symbol->function, i)->name;
        if (name)
            LLVMSetValueName2(LLVMBasicBlockAsValue(w->bodies[symbol->id][i]), name, strlen(name));
    }
}

static void retire_function(struct writer *w, const struct symbol *symbol)
{
    const struct source_symbol *source = source_of(w, symbol->id);
    if (!source || source->global == w->globals[symbol->id])
        return;
    LLVMReplaceAllUsesWith(source->global, w->globals[symbol->id]);
    LLVMDeleteFunction(source->global);
}

static void delete_unused_intrinsics(LLVMModuleRef module)
{
    for (LLVMValueRef function = LLVMGetFirstFunction(module), next; function; function = next) {
        next = LLVMGetNextFunction(function);
        if (is_intrinsic(function) && !LLVMGetFirstUse(function))
            LLVMDeleteFunction(function);
    }
}

/* Nothing names a constructor's entry, or any other data that only its section makes useful. */
static void keep_sectioned_data(struct writer *w)
{
    LLVMTypeRef pointer = llvm_type(w->bridge, TYPE_PTR);
    llvm_list kept = {0};
    for (symbol_id id = 1; id <= w->module->symbols.count; id++) {
        const struct symbol *symbol = symbol_at(w->module, id);
        if (symbol->kind == SYMBOL_DATA && symbol->section && symbol->linkage == LINKAGE_INTERNAL)
            SCRATCH_PUSH(w->context, kept, LLVMConstPointerCast(w->globals[id], pointer));
    }
    if (!kept.count)
        return;
    LLVMValueRef list = LLVMAddGlobal(w->bridge->module, LLVMArrayType2(pointer, kept.count), "llvm.compiler.used");
    LLVMSetInitializer(list, LLVMConstArray2(pointer, kept.items, kept.count));
    LLVMSetLinkage(list, LLVMAppendingLinkage);
    LLVMSetSection(list, "llvm.metadata");
}

static void take_step(struct writer *w, symbol_step *step, const struct symbol *symbol)
{
    struct guard guard;
    w->f = NULL;
    if (GUARD_FAILED(w->context, &guard)) {
        prefix_message(w->context, "in @%s: ", symbol->name);
        struct location location = w->f ? location_at(w->f, w->location) : (struct location){0};
        location.origin = w->origin;
        refuse_function(w->context, w->bridge->listener, symbol, location);
        w->location = 0;
        w->origin = NULL;
        return;
    }
    use_vscale(w->bridge, source_of(w, symbol->id) ? source_of(w, symbol->id)->vscale : 0);
    step(w, symbol);
    guard_leave(w->context, &guard);
}

/* Returns false if it refused any. */
static bool for_each_symbol(struct writer *w, symbol_step *step)
{
    const struct refusal_listener *listener = w->bridge->listener;
    uint32_t before = listener ? listener->count : 0;
    lgl_target *usual = w->target;
    for (symbol_id id = 1; id <= w->module->symbols.count; id++) {
        const struct symbol *symbol = symbol_at(w->module, id);
        lgl_target *own = symbol->own_target ? symbol->own_target : usual;
        if (own != w->target)
            w->legal_aggregates = map_new(w->context, &w->bridge->arena);
        w->target = own;
        take_step(w, step, symbol);
    }
    if (w->target != usual)
        w->legal_aggregates = map_new(w->context, &w->bridge->arena);
    w->target = usual;
    return !listener || listener->count == before;
}

static struct bridge *empty_bridge(const lgl_module *module, const lgl_target *target)
{
    struct bridge *bridge = bridge_new(module->context);
    choose_layout(bridge, module->data_layout, target);
    if (module->data_layout)
        LLVMSetDataLayout(bridge->module, module->data_layout);
    if (module->triple)
        LLVMSetTarget(bridge->module, module->triple);
    write_abi(bridge, module);
    return bridge;
}

/* From the source, a fault is the writer's. From a graph alone, it may be a payload or a name that LLVM rejects. */
static void check_output(struct bridge *bridge)
{
    char *raw_message;
    bool failed = LLVMVerifyModule(bridge->module, LLVMReturnStatusAction, &raw_message);
    const char *message = take_string(bridge->context, raw_message);
    if (failed)
        fail(bridge->context, bridge->has_source ? LGL_ERROR_INVARIANT : LGL_ERROR_UNSUPPORTED,
             "LLVM rejects the output: %s", message);
}

bool bridge_rewrite(struct bridge *bridge, lgl_module *module, lgl_target *target)
{
    lgl_context *context = module->context;
    struct writer w = {.bridge = bridge,
                       .context = context,
                       .module = module,
                       .target = target,
                       .builder = bridge->builder,
                       .globals = SCRATCH_ZEROED(context, LLVMValueRef, module->symbols.count + 1),
                       .bodies = SCRATCH_ZEROED(context, LLVMBasicBlockRef *, module->symbols.count + 1)};
    w.legal_aggregates = w.named_tuples = map_new(context, &bridge->arena);
    if (!for_each_symbol(&w, declare))
        return false;
    if (!bridge->has_source) {
        export_metadata(bridge, module);
        for_each_symbol(&w, write_symbol_debug);
    }
    for_each_symbol(&w, define);
    if (bridge->listener && bridge->listener->count)
        return false;
    for_each_symbol(&w, retire_body);
    for_each_symbol(&w, retire_function);
    delete_unused_intrinsics(bridge->module);
    end_assignment_tracking(bridge);
    if (!bridge->has_source)
        keep_sectioned_data(&w);
    if (CHECKING || !bridge->has_source)
        check_output(bridge);
    return true;
}

static struct printed *print(struct bridge *source, lgl_module *module, lgl_target *target, bool as_bitcode)
{
    struct bridge *bridge = source ? source : empty_bridge(module, target);
    if (!bridge_rewrite(bridge, module, target))
        return NULL;
    struct printed *printed = owned_new(module->context, sizeof *printed, destroy_printed);
    if (as_bitcode)
        printed->bitcode = LLVMWriteBitcodeToMemoryBuffer(bridge->module);
    else
        printed->text = LLVMPrintModuleToString(bridge->module);
    if (!printed->bitcode && !printed->text)
        fail(module->context, LGL_ERROR_MEMORY, "out of memory");
    if (!source)
        bridge_free(bridge);
    return printed;
}

const char *bridge_write(struct bridge *bridge, lgl_module *module, lgl_target *target, size_t *size)
{
    const struct printed *printed = print(bridge, module, target, false);
    *size = printed ? strlen(printed->text) : 0;
    return printed ? printed->text : NULL;
}

const char *bridge_write_bitcode(struct bridge *bridge, lgl_module *module, lgl_target *target, size_t *size)
{
    const struct printed *printed = print(bridge, module, target, true);
    *size = printed ? LLVMGetBufferSize(printed->bitcode) : 0;
    return printed ? LLVMGetBufferStart(printed->bitcode) : NULL;
}
