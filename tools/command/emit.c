/* A module as text, in each of the formats of --emit. */
#include "s390x/s390x.h"
#include "tools/c/c.h"
#include "tools/command/command.h"
#include "tools/llvm/bridge.h"
#include "tools/view/around.h"

#include <stdlib.h>

lgl_target *target_for_emitting(enum emit emit, lgl_target *target)
{
    if (emit == EMIT_C && c_check_target(target) != LGL_OK)
        fail_again(target->context);
    if (emit != EMIT_ASM)
        return target;
    lgl_target *narrowed = s390x_target(target);
    if (!narrowed)
        fail_again(target->context);
    return narrowed;
}

static bool is_held(void *target, type_id type)
{
    return target_holds(target, type);
}

static struct rendering render_graph(enum emit emit, const struct input *input)
{
    struct text text = {.context = input->module->context};
    if (emit == EMIT_DOT)
        print_dot_of(&text, input->module, is_held, input->options->target, around_shows, input->around);
    else
        print_module(&text, input->module);
    return (struct rendering){text.bytes.items, text.bytes.count};
}

static struct rendering render_llvm(enum emit emit, const struct input *input, bool legalized)
{
#ifdef HAVE_LLVM
    struct rendering llvm;
    lgl_target *target = legalized ? input->options->target : NULL;
    llvm.bytes =
        (emit == EMIT_BC ? bridge_write_bitcode : bridge_write)(input->bridge, input->module, target, &llvm.size);
    return llvm;
#else
    (void)emit, (void)legalized;
    fail(input->module->context, LGL_ERROR_UNSUPPORTED, "cannot write LLVM IR: legalize was built without LLVM");
#endif
}

/* A backend takes only its own shape of code, even from a module that is legal as it stands. */
static void give_shape(const struct input *input)
{
    lgl_symbol symbol;
    for (size_t i = 0; lgl_module_symbol(input->module, i, &symbol); i++)
        if (symbol.function)
            shape_if_legal(symbol.function, input->options);
}

static struct rendering render_by_backend(enum emit emit, const struct input *input, bool legalized)
{
    if (!legalized)
        give_shape(input);
    lgl_module *module = input->module;
    lgl_context *context = module->context;
    char *bytes = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&bytes, &size);
    lgl_status status = !stream          ? LGL_OK
                        : emit == EMIT_C ? c_emit(module, input->options->target, stream)
                                         : s390x_emit(module, stream);
    bool is_whole = stream && !fclose(stream);
    const char *copy = is_whole && status == LGL_OK ? arena_copy(context, &context->scratch, bytes, size) : NULL;
    free(bytes);
    if (status != LGL_OK)
        fail_again(context);
    if (!is_whole)
        fail(context, LGL_ERROR_MEMORY, "out of memory");
    return (struct rendering){copy, size};
}

struct rendering render(enum emit emit, const struct input *input, bool legalized)
{
    switch (emit) {
    case EMIT_LLVM:
    case EMIT_BC: return render_llvm(emit, input, legalized);
    case EMIT_ASM:
    case EMIT_C: return render_by_backend(emit, input, legalized);
    default: return render_graph(emit, input);
    }
}
