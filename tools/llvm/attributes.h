/* Functions and calls alike: LLVM's C API has one set of functions for each. A "holder" is either. */
#ifndef TOOLS_LLVM_ATTRIBUTES_H
#define TOOLS_LLVM_ATTRIBUTES_H

#include "tools/llvm/source.h"

#define FUNCTION_INDEX ((LLVMAttributeIndex)LLVMAttributeFunctionIndex)

struct attributes {
    LLVMAttributeRef *items; /* in the scratch arena */
    unsigned count;
};

unsigned attribute_kind(const char *name);
bool attribute_is(LLVMAttributeRef attribute, const char *name);

struct attributes attributes_at(lgl_context *context, LLVMValueRef holder, LLVMAttributeIndex index);
/* A function's own; or NULL. */
LLVMAttributeRef named_attribute(LLVMValueRef function, const char *name);
LLVMAttributeRef string_attribute(LLVMValueRef function, const char *name);
/* Its value; "" if there is none. */
const char *string_attribute_text(LLVMValueRef function, const char *name);
/* What `align` says of an argument; or 0. */
uint64_t argument_alignment(LLVMValueRef holder, unsigned argument);

void add_attribute(LLVMValueRef holder, LLVMAttributeIndex index, LLVMAttributeRef attribute);
void add_named_attribute(LLVMValueRef holder, LLVMAttributeIndex index, const char *name, uint64_t number);
void add_string_attribute(LLVMValueRef function, const char *key, const char *text);

LLVMTypeRef function_type_of(LLVMValueRef holder);
/* A call's include the variadic ones. */
unsigned argument_count(LLVMValueRef holder);
LLVMValueRef argument_at(LLVMValueRef holder, unsigned index);

/* At the builder: a call, invoke or callbr like the model, with its destinations and bundles but no attributes. The
 * bundles hold `held`, or if that is NULL, what they did. */
LLVMValueRef build_call_like(struct bridge *bridge, LLVMValueRef model, LLVMTypeRef type, LLVMValueRef callee,
                             LLVMValueRef *arguments, unsigned count, LLVMValueRef *held);

/* With aggregates flattened. A direct call also follows its callee's attributes, as in LLVM. */
signature_id signature_of(struct bridge *bridge, LLVMValueRef holder);

#endif
