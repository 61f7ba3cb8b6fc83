/* An attribute is a line: `key=value` for one of LLVM's strings, and else `name` or `name(number)`. */
#include "tools/llvm/passed_on.h"

#include "tools/llvm/attributes.h"
#include "tools/llvm/machine.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Those that demand something. The others promise or hint, so they may be dropped, and lowering makes some false. */
static const struct demand {
    const char *name;
    bool has_number;
} demands[] = {{"alignstack", true},
               {"convergent", false},
               {"fn_ret_thunk_extern", false},
               {"naked", false},
               {"nobuiltin", false},
               {"nocf_check", false},
               {"noduplicate", false},
               {"noimplicitfloat", false},
               {"noinline", false},
               {"noredzone", false},
               {"null_pointer_is_valid", false},
               {"presplitcoroutine", false},
               {"returns_twice", false},
               {"safestack", false},
               {"shadowcallstack", false},
               {"speculative_load_hardening", false},
               {"ssp", false},
               {"sspreq", false},
               {"sspstrong", false},
               {"uwtable", true}};

/* Strings are kept, but for these, which clang puts on everything and which only tune. */
static const char *const tunings[] = {"min-legal-vector-width", "no-trapping-math", "stack-protector-buffer-size",
                                      "tune-cpu"};

/* These choose a parameter's place, which the graph cannot. They are noted so that the writer refuses. */
static const char *const placements[] = {"inalloca", "nest", "preallocated", "swiftasync", "swifterror", "swiftself"};

/* `otherwise` if nothing is defined. */
static const char *common_text(const struct bridge *bridge, lgl_module *module, const char *key, const char *otherwise)
{
    const char *common = NULL;
    for (LLVMValueRef f = LLVMGetFirstFunction(bridge->module); f; f = LLVMGetNextFunction(f)) {
        if (LLVMIsDeclaration(f))
            continue;
        const char *text = string_attribute_text(f, key);
        if (!*text || (common && common != text && strcmp(common, text) != 0))
            return NULL;
        common = text;
    }
    return common || otherwise ? module_string(module, common ? common : otherwise) : NULL;
}

void read_machine(struct bridge *bridge, lgl_module *module)
{
    struct machine_facts facts = bridge_facts(bridge);
    module->cpu = common_text(bridge, module, "target-cpu", facts.cpu);
    module->features = common_text(bridge, module, "target-features", facts.features);
    module->abi = facts.abi && *facts.abi ? module_string(module, facts.abi) : NULL;
}

static void add_string_line(struct text *lines, const lgl_module *module, LLVMValueRef function,
                            LLVMAttributeRef attribute)
{
    unsigned length;
    const char *key = LLVMGetStringAttributeKind(attribute, &length);
    for (size_t i = 0; i < COUNT_OF(tunings); i++)
        if (!strcmp(key, tunings[i]))
            return;
    bool is_machine = !strcmp(key, "target-cpu") || !strcmp(key, "target-features");
    if (is_machine && (LLVMIsDeclaration(function) || (strcmp(key, "target-cpu") ? module->features : module->cpu)))
        return;
    const char *text = string_attribute_text(function, key);
    if (!strpbrk(key, "=\n") && !strchr(text, '\n'))
        text_format(lines, "\n%s=%s", key, text);
}

void read_attributes(lgl_module *module, LLVMValueRef function, struct symbol *symbol)
{
    struct text lines = {.context = module->context};
    for (const struct demand *demand = demands; demand < demands + COUNT_OF(demands); demand++) {
        LLVMAttributeRef attribute = named_attribute(function, demand->name);
        if (attribute)
            text_format(&lines, "\n%s", demand->name);
        if (attribute && demand->has_number)
            text_format(&lines, "(%" PRIu64 ")", LLVMGetEnumAttributeValue(attribute));
    }
    for (unsigned param = 1; param <= LLVMCountParams(function); param++)
        for (size_t i = 0; LLVMGetAttributeCountAtIndex(function, param) && i < COUNT_OF(placements); i++)
            if (LLVMGetEnumAttributeAtIndex(function, param, attribute_kind(placements[i])))
                text_format(&lines, "\n%s", placements[i]);
    struct attributes all = attributes_at(module->context, function, FUNCTION_INDEX);
    for (unsigned i = 0; i < all.count; i++)
        if (LLVMIsStringAttribute(all.items[i]))
            add_string_line(&lines, module, function, all.items[i]);
    symbol->attributes = lines.bytes.count ? module_string(module, text_string(&lines) + 1) : NULL;
}

void write_abi(struct bridge *bridge, const lgl_module *module)
{
    if (module->abi)
        LLVMAddModuleFlag(bridge->module, LLVMModuleFlagBehaviorError, "target-abi", strlen("target-abi"),
                          LLVMMDStringInContext2(bridge->llvm, module->abi, strlen(module->abi)));
}

/* An alignment is a power of two, and so is each kind of unwinding table. */
static bool takes_number(const struct demand *demand, uint64_t number)
{
    uint64_t most = !strcmp(demand->name, "uwtable") ? 2 : 256;
    return demand->has_number ? number && number <= most && !(number & (number - 1)) : !number;
}

static void write_demand(lgl_context *context, LLVMValueRef function, const char *line)
{
    size_t length = strcspn(line, "(");
    uint64_t number = line[length] ? strtoull(line + length + 1, NULL, 10) : 0;
    for (const struct demand *demand = demands; demand < demands + COUNT_OF(demands); demand++)
        if (!strncmp(demand->name, line, length) && !demand->name[length] && takes_number(demand, number)) {
            add_named_attribute(function, FUNCTION_INDEX, demand->name, number);
            return;
        }
    fail(context, LGL_ERROR_UNSUPPORTED, "the attribute '%s' cannot go from .dag text to LLVM IR", line);
}

void write_attributes(const lgl_module *module, LLVMValueRef function, const struct symbol *symbol)
{
    lgl_context *context = module->context;
    if (symbol->function && module->cpu)
        add_string_attribute(function, "target-cpu", module->cpu);
    if (symbol->function && module->features)
        add_string_attribute(function, "target-features", module->features);
    for (const char *rest = symbol->attributes; rest && *rest; rest += strcspn(rest, "\n"), rest += *rest == '\n') {
        const char *line = arena_string(context, &context->scratch, rest, strcspn(rest, "\n"));
        const char *equals = strchr(line, '=');
        if (equals)
            add_string_attribute(function, scratch_format(context, "%.*s", (int)(equals - line), line), equals + 1);
        else
            write_demand(context, function, line);
    }
}
