/* Declaring functions: new ones from the module's symbols, and successors for the source's. */
#include "tools/llvm/passed_on.h"
#include "tools/llvm/write/writer.h"

#include <llvm-c/Comdat.h>
#include <string.h>

/* The C API has no setter for dso_local, but internal linkage implies it, and it stays. */
static void set_linkage_and_locality(LLVMValueRef global, LLVMLinkage linkage, bool is_local)
{
    if (is_local)
        LLVMSetLinkage(global, LLVMInternalLinkage);
    LLVMSetLinkage(global, linkage);
}

static LLVMLinkage linkage_of(const struct symbol *symbol)
{
    if (!(symbol->flags & SYMBOL_DEFINED) && symbol->kind != SYMBOL_ALIAS)
        return symbol->linkage == LINKAGE_WEAK ? LLVMExternalWeakLinkage : LLVMExternalLinkage;
    bool can_be_common = symbol->kind == SYMBOL_DATA && !symbol->bytes && !symbol->relocation_count &&
                         !(symbol->flags & SYMBOL_CONSTANT);
    switch (symbol->linkage) {
    case LINKAGE_INTERNAL: return LLVMInternalLinkage;
    case LINKAGE_WEAK: return LLVMWeakAnyLinkage;
    case LINKAGE_COMMON: return can_be_common ? LLVMCommonLinkage : LLVMWeakAnyLinkage;
    default: return LLVMExternalLinkage;
    }
}

void set_linkage(LLVMValueRef global, const struct symbol *symbol)
{
    set_linkage_and_locality(global, linkage_of(symbol), symbol->flags & SYMBOL_LOCAL);
    if (symbol->flags & SYMBOL_HIDDEN && linkage_of(symbol) != LLVMInternalLinkage)
        LLVMSetVisibility(global, LLVMHiddenVisibility);
    if (symbol->kind == SYMBOL_ALIAS)
        return;
    LLVMSetAlignment(global, symbol->align);
    if (symbol->section)
        LLVMSetSection(global, symbol->section);
}

static const char *const cpu_keys[] = {"target-cpu", "target-features"};

void inherit_cpu(LLVMValueRef function, LLVMValueRef caller)
{
    for (size_t i = 0; i < COUNT_OF(cpu_keys); i++)
        if (string_attribute(caller, cpu_keys[i]))
            add_attribute(function, FUNCTION_INDEX, string_attribute(caller, cpu_keys[i]));
}

bool has_same_cpu(LLVMValueRef function, LLVMValueRef other)
{
    for (size_t i = 0; i < COUNT_OF(cpu_keys); i++)
        if (string_attribute(function, cpu_keys[i]) != string_attribute(other, cpu_keys[i]))
            return false;
    return true;
}

LLVMValueRef declare_function(struct writer *w, const struct symbol *symbol)
{
    bool is_routine = symbol->flags & (SYMBOL_RUNTIME | SYMBOL_GENERATED);
    struct prototype p = prototype_for(w, symbol->signature, NULL);
    LLVMValueRef function = is_routine ? LLVMAddFunction(w->bridge->module, symbol->name, p.type)
                                       : add_function_in(w->bridge, symbol->name, p.type, symbol->space);
    decorate(w, function, &p);
    set_linkage(function, symbol);
    if (is_routine)
        add_named_attribute(function, FUNCTION_INDEX, "nounwind", 0);
    if (!w->bridge->has_source)
        write_attributes(w->module, function, symbol);
    if (w->bridge->has_source || is_routine)
        give_baseline(w, function, symbol);
    return function;
}

/* `!callback` names parameters by number. */
static void move_metadata(struct writer *w, LLVMValueRef function, LLVMValueRef old)
{
    size_t count;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(old, &count);
    for (unsigned i = 0; i < count; i++)
        if (LLVMValueMetadataEntriesGetKind(entries, i) != metadata_kind(w, "callback"))
            LLVMGlobalAddMetadata(function, LLVMValueMetadataEntriesGetKind(entries, i),
                                  LLVMValueMetadataEntriesGetMetadata(entries, i));
    LLVMDisposeValueMetadataEntries(entries);
}

static void copy_properties(LLVMValueRef function, LLVMValueRef old)
{
    const char *section = LLVMGetSection(old);
    LLVMSetVisibility(function, LLVMGetVisibility(old));
    LLVMSetDLLStorageClass(function, LLVMGetDLLStorageClass(old));
    LLVMSetUnnamedAddress(function, LLVMGetUnnamedAddress(old));
    LLVMSetAlignment(function, LLVMGetAlignment(old));
    LLVMSetComdat(function, LLVMGetComdat(old));
    LLVMSetGC(function, LLVMGetGC(old));
    if (section)
        LLVMSetSection(function, section);
    if (LLVMHasPersonalityFn(old))
        LLVMSetPersonalityFn(function, LLVMGetPersonalityFn(old));
    if (LLVMHasPrefixData(old))
        LLVMSetPrefixData(function, LLVMGetPrefixData(old));
    if (LLVMHasPrologueData(old))
        LLVMSetPrologueData(function, LLVMGetPrologueData(old));
}

LLVMValueRef redeclare_function(struct writer *w, const struct symbol *symbol, LLVMValueRef old)
{
    bool is_local = is_dso_local(w->bridge, old);
    const char *name = *name_of(old) ? symbol->name : "";
    LLVMSetValueName2(old, "", 0);
    struct prototype p = prototype_for(w, symbol->signature, old);
    LLVMValueRef function = add_function_in(w->bridge, name, p.type, symbol->space);
    decorate(w, function, &p);
    set_linkage_and_locality(function, LLVMGetLinkage(old), is_local);
    copy_properties(function, old);
    move_metadata(w, function, old);
    return function;
}
