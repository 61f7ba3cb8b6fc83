/* Legalizing a module that belongs to a compiler, for the plugin. */
#include "tools/llvm/plugin.h"
#include "tools/llvm/source.h"

struct session {
    struct refusal_listener listener;
    lgl_context *context;
    LLVMModuleRef module;
    plugin_complaint *complain;
};

static void pass_on_refusal(struct refusal_listener *listener, const struct symbol *function, struct location location)
{
    const struct session *s = (struct session *)listener;
    s->complain(s->module, function->name, LLVMIsAInstruction(location.origin), refusal_reason(s->context, function));
}

static lgl_target *own_target(struct bridge *bridge)
{
    const char *triple = bridge_triple(bridge);
    const char *name = triple ? target_name_for_triple(triple, bridge_cpu(bridge)) : NULL;
    if (!name)
        fail(bridge->context, LGL_ERROR_UNSUPPORTED,
             "no built-in target matches the triple '%s'; name one in LEGALIZE_TARGET", triple ? triple : "");
    return target_builtin(bridge->context, name);
}

static bool run(struct session *s, const char *target_name, unsigned vscale)
{
    struct bridge *bridge = bridge_borrow(s->context, s->module);
    bridge_configure(bridge, vscale, &s->listener);
    lgl_target *target = target_name ? target_load(s->context, target_name) : own_target(bridge);
    target->known_ops = OP_COUNT;
    target->finished = false;
    target_adopt_layout(target, bridge_layout(bridge));
    target_finish(target);
    lgl_module *module = bridge_read(bridge, target, false);
    legalize_each(module, options_new(target), &s->listener);
    return bridge_rewrite(bridge, module, target);
}

static bool run_guarded(struct session *s, const char *target, unsigned vscale)
{
    struct guard guard;
    if (GUARD_FAILED(s->context, &guard)) {
        s->complain(s->module, NULL, NULL, s->context->message);
        return false;
    }
    bool is_done = run(s, target, vscale);
    guard_leave(s->context, &guard);
    return is_done;
}

bool legalize_in_place(LLVMModuleRef module, const char *target, unsigned vscale, plugin_complaint *complain)
{
    struct session s = {{.refused = pass_on_refusal}, lgl_context_new(NULL), module, complain};
    if (!s.context) {
        complain(module, NULL, NULL, "out of memory");
        return false;
    }
    bool is_done = run_guarded(&s, target, vscale);
    lgl_context_free(s.context);
    return is_done;
}
