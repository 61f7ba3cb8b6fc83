// A pass for `clang -fpass-plugin=` and `opt -load-pass-plugin=`. The bridge does the work: see in_place.c.
#undef PIC // libtool defines it, and LLVM has a parameter of that name

#include "tools/llvm/plugin.h"

#include <legalize/context.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Plugins/PassPlugin.h>
#include <llvm/Transforms/IPO/AlwaysInliner.h>

#include <cstdlib>
#include <string>

using namespace llvm;

namespace
{

constexpr unsigned most_vscale = 1024;

StringRef from_environment(const char *name)
{
    return std::getenv(name);
}

void complain(LLVMModuleRef wrapped, const char *name, LLVMValueRef origin, const char *reason)
{
    const Module &module = *unwrap(wrapped);
    const auto *instruction = cast_or_null<Instruction>(unwrap(origin));
    const Function *function = name ? module.getFunction(name) : nullptr;
    const std::string message = std::string("legalize: ") + reason;
    if (function)
        module.getContext().diagnose(
            DiagnosticInfoUnsupported(*function, message, instruction ? instruction->getDebugLoc() : DebugLoc()));
    else
        module.getContext().emitError(message);
}

// A compiler goes on after an error, and must not meet what was half rewritten, or refused.
void empty_functions(Module &module)
{
    for (Function &function : module)
        for (BasicBlock &block : function)
            block.dropAllReferences();
    for (Function &function : module) {
        if (function.empty())
            continue;
        function.dropAllReferences();
        IRBuilder<>(BasicBlock::Create(module.getContext(), "", &function)).CreateUnreachable();
    }
}

class LegalizePass : public PassInfoMixin<LegalizePass>
{
    std::string target;

  public:
    explicit LegalizePass(StringRef named = "") : target(named.empty() ? from_environment("LEGALIZE_TARGET") : named)
    {
    }

    PreservedAnalyses run(Module &module, ModuleAnalysisManager &analyses) const
    {
        const StringRef given = from_environment("LEGALIZE_VSCALE");
        unsigned vscale = 0;
        if (!given.empty() && (given.getAsInteger(10, vscale) || !vscale || vscale > most_vscale)) {
            module.getContext().emitError("legalize: LEGALIZE_VSCALE takes a number from 1 to " + Twine(most_vscale));
            return PreservedAnalyses::all();
        }
        analyses.getResult<FunctionAnalysisManagerModuleProxy>(module).getManager().clear();
        if (!legalize_in_place(wrap(&module), target.empty() ? nullptr : target.c_str(), vscale, complain))
            empty_functions(module);
        return PreservedAnalyses::none();
    }

    static bool isRequired() // NOLINT(readability-identifier-naming): the name is LLVM's
    {
        return true;
    }
};

// It takes `legalize` and `legalize<TARGET>`.
bool parse_pass(StringRef name, ModulePassManager &passes, ArrayRef<PassBuilder::PipelineElement> /*inner*/)
{
    if (!name.consume_front("legalize") || (!name.empty() && !(name.consume_front("<") && name.consume_back(">"))))
        return false;
    passes.addPass(LegalizePass(name));
    return true;
}

void register_pass(PassBuilder &builder)
{
    builder.registerPipelineParsingCallback(parse_pass);
    builder.registerOptimizerLastEPCallback(
        [](ModulePassManager &passes, OptimizationLevel, ThinOrFullLTOPhase) { passes.addPass(LegalizePass()); });
}

// No inliner is left to run, and the code generator must see what the helpers spell.
bool inline_helpers(Module &module, TargetMachine &machine, CodeGenFileType /*type*/, raw_pwrite_stream & /*output*/)
{
    LoopAnalysisManager loops;
    FunctionAnalysisManager functions;
    CGSCCAnalysisManager components;
    ModuleAnalysisManager modules;
    PassBuilder builder(&machine);
    builder.registerModuleAnalyses(modules);
    builder.registerFunctionAnalyses(functions);
    builder.crossRegisterProxies(loops, functions, components, modules);
    AlwaysInlinerPass(/*InsertLifetime=*/false).run(module, modules);
    return false;
}

} // namespace

extern "C" __attribute__((visibility("default"))) PassPluginLibraryInfo llvmGetPassPluginInfo()
{
    return {LLVM_PLUGIN_API_VERSION, "legalize", LGL_VERSION, register_pass, inline_helpers};
}
