/* Legalizing a module that belongs to a compiler, for the plugin. */
#include "tools/driver/choice.h"
#include "tools/llvm/machine.h"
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

static bool run(struct session *s, const char *target_name, unsigned vscale)
{
    struct bridge *bridge = bridge_borrow(s->context, s->module);
    bridge_configure(bridge, vscale, &s->listener);
    struct machine_facts facts = bridge_facts(bridge);
    lgl_target *target =
        target_name ? with_extras(target_load(s->context, target_name)) : target_for_machine(s->context, &facts);
    target_adopt_layout(target, facts.layout);
    lgl_module *module = bridge_read(bridge, target, false);
    if (!target_name)
        choose_for_functions(module, bridge, target, &facts, false, &s->listener);
    lgl_options *options = options_new(target);
    options->any_layout = true;
    legalize_each(module, options, &s->listener);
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
