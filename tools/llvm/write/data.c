/* Data and aliases from their bytes and relocations: a packed struct of byte arrays and addresses. */
#include "tools/llvm/write/writer.h"

enum { LONG_RUN = 256 };

static LLVMTypeRef relocation_type(struct writer *w, const struct relocation *relocation)
{
    uint32_t space = symbol_at(w->module, relocation->symbol)->space;
    if (!relocation->minus && relocation->size == LLVMPointerSizeForAS(w->bridge->layout, space))
        return LLVMPointerTypeInContext(w->bridge->llvm, space);
    return integer_type(w, 8 * (uint64_t)relocation->size);
}

typedef VECTOR(LLVMTypeRef) field_list;

/* A long run of zeros is a field of its own, which LLVM neither stores nor prints. */
static void add_byte_fields(struct writer *w, field_list *fields, const uint8_t *bytes, uint64_t from, uint64_t to)
{
    for (uint64_t start = from, end; bytes && start < to; start = end + 1) {
        for (end = start; end < to && !bytes[end];)
            end++;
        if (end - start < LONG_RUN)
            continue;
        if (start > from)
            SCRATCH_PUSH(w->context, *fields, LLVMArrayType2(integer_type(w, 8), start - from));
        SCRATCH_PUSH(w->context, *fields, LLVMArrayType2(integer_type(w, 8), end - start));
        from = end;
    }
    if (to > from)
        SCRATCH_PUSH(w->context, *fields, LLVMArrayType2(integer_type(w, 8), to - from));
}

static LLVMTypeRef data_type(struct writer *w, const struct symbol *symbol)
{
    field_list fields = {0};
    uint64_t offset = 0;
    for (uint32_t i = 0; i < symbol->relocation_count; i++) {
        const struct relocation *relocation = &symbol->relocations[i];
        add_byte_fields(w, &fields, symbol->bytes, offset, relocation->offset);
        SCRATCH_PUSH(w->context, fields, relocation_type(w, relocation));
        offset = relocation->offset + relocation->size;
    }
    add_byte_fields(w, &fields, symbol->bytes, offset, symbol->size);
    if (!symbol->relocation_count && fields.count <= 1)
        return LLVMArrayType2(integer_type(w, 8), symbol->size);
    return LLVMStructTypeInContext(w->bridge->llvm, fields.items, fields.count, true);
}

LLVMValueRef declare_data(struct writer *w, const struct symbol *symbol)
{
    LLVMModuleRef module = w->bridge->module;
    LLVMValueRef global;
    if (symbol->kind == SYMBOL_ALIAS) {
        const struct symbol *aliasee = symbol_at(w->module, symbol->relocations[0].symbol);
        LLVMTypeRef type =
            aliasee->kind == SYMBOL_FUNCTION ? prototype_for(w, aliasee->signature, NULL).type : integer_type(w, 8);
        LLVMValueRef nothing = LLVMConstNull(LLVMPointerTypeInContext(w->bridge->llvm, symbol->space));
        global = LLVMAddAlias2(module, type, symbol->space, nothing, symbol->name);
    } else {
        global = LLVMAddGlobalInAddressSpace(module, data_type(w, symbol), symbol->name, symbol->space);
        LLVMSetGlobalConstant(global, (symbol->flags & SYMBOL_CONSTANT) != 0);
        LLVMSetThreadLocal(global, (symbol->flags & SYMBOL_THREAD_LOCAL) != 0);
    }
    set_linkage(global, symbol);
    return global;
}

static LLVMValueRef relocated_address(struct writer *w, const struct relocation *relocation)
{
    LLVMValueRef address = w->globals[relocation->symbol];
    if (relocation->block)
        address = LLVMBlockAddress(address, w->bodies[relocation->symbol][relocation->block]);
    LLVMValueRef addend = LLVMConstInt(integer_type(w, 64), (uint64_t)relocation->addend, true);
    return relocation->addend ? LLVMConstGEP2(integer_type(w, 8), address, &addend, 1) : address;
}

static LLVMValueRef relocated_field(struct writer *w, const struct relocation *relocation, LLVMTypeRef type)
{
    LLVMValueRef address = relocated_address(w, relocation);
    if (!relocation->minus)
        return LLVMConstPointerCast(address, type);
    LLVMTypeRef wide = integer_type(w, 64);
    LLVMValueRef base = LLVMConstPtrToInt(w->globals[relocation->minus], wide);
    return LLVMConstTruncOrBitCast(LLVMConstSub(LLVMConstPtrToInt(address, wide), base), type);
}

static LLVMValueRef byte_field(struct writer *w, const struct symbol *symbol, uint64_t offset, LLVMTypeRef type)
{
    if (!symbol->bytes)
        return LLVMConstNull(type);
    return LLVMConstStringInContext2(w->bridge->llvm, (const char *)symbol->bytes + offset, member_count(type), true);
}

static LLVMValueRef initializer(struct writer *w, const struct symbol *symbol, LLVMTypeRef type)
{
    if (LLVMGetTypeKind(type) == LLVMArrayTypeKind)
        return byte_field(w, symbol, 0, type);
    unsigned count = LLVMCountStructElementTypes(type);
    LLVMValueRef *fields = SCRATCH(w->context, LLVMValueRef, count);
    const struct relocation *next = symbol->relocations;
    uint64_t offset = 0;
    for (unsigned i = 0; i < count; i++) {
        LLVMTypeRef field = member_type(type, i);
        fields[i] = is_aggregate(field) ? byte_field(w, symbol, offset, field) : relocated_field(w, next, field);
        offset += is_aggregate(field) ? member_count(field) : next++->size;
    }
    return LLVMConstStructInContext(w->bridge->llvm, fields, count, true);
}

void define_data(struct writer *w, const struct symbol *symbol)
{
    LLVMValueRef global = w->globals[symbol->id];
    if (symbol->kind == SYMBOL_ALIAS)
        LLVMAliasSetAliasee(global,
                            LLVMConstPointerCast(relocated_address(w, symbol->relocations), LLVMTypeOf(global)));
    else if (symbol->flags & SYMBOL_DEFINED)
        LLVMSetInitializer(global, initializer(w, symbol, LLVMGlobalGetValueType(global)));
}
