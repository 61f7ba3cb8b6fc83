/* Parsing and verifying an LLVM module, and its life. */
#include "tools/llvm/source.h"

#include "tools/llvm/attributes.h"
#include "tools/llvm/mangled.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/DebugInfo.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/Support.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* LLVM would abort, and its state is past saving. No output has been opened by then. */
static void stop_on_fatal_error(const char *reason)
{
    (void)fprintf(stderr, "legalize: LLVM cannot take this input: %s\n", reason);
    _Exit(EXIT_FAILURE);
}

static void stop_without_memory(void *user, const char *reason, bool crash_report)
{
    (void)user, (void)reason, (void)crash_report;
    (void)fputs("legalize: error: out of memory\n", stderr);
    _Exit(EXIT_FAILURE);
}

static void ignore_diagnostic(LLVMDiagnosticInfoRef diagnostic, void *user)
{
    (void)diagnostic, (void)user;
}

static void set_up_llvm(void)
{
    static bool done;
    /* That upgrade verifies the module, and aborts if it is broken. `verify` does its work. */
    static const char *const arguments[] = {"legalize", "-disable-auto-upgrade-debug-info"};
    if (done)
        return;
    done = true;
    LLVMParseCommandLineOptions(COUNT_OF(arguments), arguments, NULL);
    LLVMInstallFatalErrorHandler(stop_on_fatal_error);
    install_bad_alloc_handler(stop_without_memory, NULL);
    install_new_handler();
    guard_stack();
}

static void destroy_bridge(lgl_context *context, struct owned *owned)
{
    struct bridge *bridge = (struct bridge *)owned;
    LLVMDisposeTargetData(bridge->layout);
    LLVMDisposeBuilder(bridge->builder);
    LLVMDisposeDIBuilder(bridge->debug_builder);
    if (!bridge->is_borrowed)
        LLVMContextDispose(bridge->llvm);
    LLVMDisposeMemoryBuffer(bridge->input);
    arena_free(context, &bridge->function_arena);
    arena_free(context, &bridge->arena);
    memory_release(context, bridge, sizeof *bridge);
}

static struct bridge *bridge_in(lgl_context *context, LLVMContextRef llvm)
{
    static const char *const flag_names[PARAM_FLAG_ATTRIBUTES] = {"signext", "zeroext", "inreg", "byval",
                                                                  "sret",    "",        "noext"};
    struct bridge *bridge = owned_new(context, sizeof *bridge, destroy_bridge);
    bridge->context = context;
    bridge->llvm = llvm;
    bridge->builder = LLVMCreateBuilderInContext(bridge->llvm);
    bridge->vscale = 1;
    bridge->outlines = bridge->sizes = bridge->scalables = bridge->symbols = bridge->dso_locals =
        map_new(context, &bridge->arena);
    bridge->debug_nodes.index.arena = bridge->debug_entries.index.arena = &bridge->arena;
    for (unsigned i = 0; i < PARAM_FLAG_ATTRIBUTES; i++)
        bridge->flag_attributes[i] = attribute_kind(flag_names[i]);
    return bridge;
}

struct bridge *bridge_new(lgl_context *context)
{
    set_up_llvm();
    struct bridge *bridge = bridge_in(context, LLVMContextCreate());
    LLVMContextSetDiagnosticHandler(bridge->llvm, ignore_diagnostic, NULL);
    bridge->module = LLVMModuleCreateWithNameInContext("", bridge->llvm);
    return bridge;
}

struct bridge *bridge_borrow(lgl_context *context, LLVMModuleRef module)
{
    struct bridge *bridge = bridge_in(context, LLVMGetModuleContext(module));
    bridge->module = module;
    bridge->is_borrowed = bridge->has_source = bridge->may_have_empty_lists = true;
    return bridge;
}

void bridge_free(struct bridge *bridge)
{
    owned_free(bridge->context, &bridge->owned);
}

void bridge_configure(struct bridge *bridge, uint32_t vscale, struct refusal_listener *listener)
{
    bridge->given_vscale = vscale;
    bridge->listener = listener;
}

const char *take_string(lgl_context *context, char *message)
{
    if (!message)
        fail(context, LGL_ERROR_MEMORY, "out of memory");
    size_t length = strlen(message);
    while (length && message[length - 1] == '\n')
        length--;
    const char *copy = arena_string(context, &context->scratch, message, length);
    LLVMDisposeMessage(message);
    return copy;
}

const char *name_of(LLVMValueRef v)
{
    size_t length;
    const char *name = LLVMGetValueName2(v, &length);
    return length ? name : "";
}

struct map function_map(struct bridge *bridge)
{
    return map_new(bridge->context, &bridge->function_arena);
}

/* The C API puts a function in the layout's address space for code, so another one needs another layout. */
LLVMValueRef add_function_in(struct bridge *bridge, const char *name, LLVMTypeRef type, unsigned space)
{
    LLVMModuleRef module = bridge->module;
    LLVMValueRef function = LLVMAddFunction(module, name, type);
    if (LLVMGetPointerAddressSpace(LLVMTypeOf(function)) == space)
        return function;
    LLVMDeleteFunction(function);
    const char *layout = scratch_format(bridge->context, "%s", LLVMGetDataLayoutStr(module));
    LLVMSetDataLayout(module, scratch_format(bridge->context, "P%u", space));
    function = LLVMAddFunction(module, name, type);
    LLVMSetDataLayout(module, layout);
    return function;
}

/* Whether the parser's complaint is one that it makes of syntax that LLVM once had. */
static bool is_about_old_syntax(const char *message)
{
    static const char *const signs[] = {"expected comma after load's type",
                                        "expected comma after getelementptr's type",
                                        "expected comma after alias or ifunc's type",
                                        "no longer supported",
                                        "unexpected type in metadata definition",
                                        "invalid metadata-value-metadata roundtrip",
                                        "x86_mmx",
                                        " byval ",
                                        " sret ",
                                        "volatile load ",
                                        "volatile store ",
                                        "linker_private",
                                        "Unknown attribute kind",
                                        "Incompatible epoch"};
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (strstr(message, signs[i]))
            return true;
    return false;
}

static _Noreturn void fail_to_parse(lgl_context *context, const char *message)
{
    const char *note = "\nnote: this looks like IR too old for LLVM 22. Make bitcode of it with the llvm-as of its own "
                       "release, or compile it again";
    fail(context, LGL_ERROR_INVALID, "%.3000s%s", message, is_about_old_syntax(message) ? note : "");
}

static bool is_broken(LLVMModuleRef module)
{
    return LLVMVerifyModule(module, LLVMReturnStatusAction, NULL);
}

static const char *broken_function(struct bridge *bridge)
{
    for (LLVMValueRef f = LLVMGetFirstFunction(bridge->module); f; f = LLVMGetNextFunction(f))
        if (!LLVMIsDeclaration(f) && LLVMVerifyFunction(f, LLVMReturnStatusAction))
            return scratch_format(bridge->context, "in @%s: ", name_of(f));
    return "";
}

/* As LLVM's own tools do, this drops debug information that is out of date or broken. */
static void verify(struct bridge *bridge, const char *name)
{
    if (LLVMGetModuleDebugMetadataVersion(bridge->module) == LLVMDebugMetadataVersion() && !is_broken(bridge->module))
        return;
    LLVMStripModuleDebugInfo(bridge->module);
    char *raw_message;
    bool failed = LLVMVerifyModule(bridge->module, LLVMReturnStatusAction, &raw_message);
    const char *message = take_string(bridge->context, raw_message);
    if (failed)
        fail(bridge->context, LGL_ERROR_INVALID, "%s: %sinvalid LLVM IR: %s", name, broken_function(bridge), message);
}

/* Returns the parser's complaint, or NULL. */
static const char *parse(struct bridge *bridge, const char *name, const char *bytes, size_t size)
{
    bridge->has_source = true;
    bridge->input = LLVMCreateMemoryBufferWithMemoryRangeCopy(bytes, size, name);
    if (is_bitcode(bytes, size))
        bridge->may_have_empty_lists = true;
    else
        check_text_limits(bridge, name, LLVMGetBufferStart(bridge->input), size);
    char *message;
    bool failed = LLVMParseIRInContext2(bridge->llvm, bridge->input, &bridge->module, &message);
    return failed ? take_string(bridge->context, message) : NULL;
}

/* AVR code often leaves its layout to llc, yet counts on it to put functions in address space 1. */
static struct bridge *parse_as_avr(lgl_context *context, const char *name, const char *bytes, size_t size)
{
    struct text text = {.context = context};
    text_format(&text, "target datalayout = \"%s\"\n", target_builtin(context, "avr")->data_layout);
    text_append(&text, bytes, size);
    struct bridge *bridge = bridge_new(context);
    return parse(bridge, name, text.bytes.items, text.bytes.count) ? NULL : bridge;
}

struct bridge *bridge_parse(lgl_context *context, const char *name, const char *bytes, size_t size)
{
    struct bridge *bridge = bridge_new(context);
    const char *complaint = parse(bridge, name, bytes, size);
    if (complaint) {
        bridge_free(bridge);
        bridge = strstr(complaint, "'ptr addrspace(1)'") ? parse_as_avr(context, name, bytes, size) : NULL;
    }
    if (!bridge)
        fail_to_parse(context, complaint);
    check_alias_chains(bridge, name);
    verify(bridge, name);
    return bridge;
}

LLVMModuleRef parse_fragment(struct bridge *bridge, const char *text, size_t size)
{
    const char *terminated = arena_string(bridge->context, &bridge->context->scratch, text, size);
    if (is_bitcode(text, size))
        return NULL;
    check_text_limits(bridge, "a payload", terminated, size);
    LLVMMemoryBufferRef buffer = LLVMCreateMemoryBufferWithMemoryRange(terminated, size, "", true);
    LLVMModuleRef module;
    bool discards_names = LLVMContextShouldDiscardValueNames(bridge->llvm);
    LLVMContextSetDiscardValueNames(bridge->llvm, false); /* or LLVM parses no text */
    bool failed = LLVMParseIRInContext2(bridge->llvm, buffer, &module, NULL);
    LLVMContextSetDiscardValueNames(bridge->llvm, discards_names);
    LLVMDisposeMemoryBuffer(buffer);
    return failed || is_broken(module) ? NULL : module;
}

const char *bridge_triple(const struct bridge *bridge)
{
    const char *triple = LLVMGetTarget(bridge->module);
    return *triple ? triple : NULL;
}

const char *bridge_layout(const struct bridge *bridge)
{
    const char *layout = LLVMGetDataLayoutStr(bridge->module);
    return *layout ? layout : NULL;
}
