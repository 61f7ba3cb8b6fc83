/* The tables of subcommands and options, and the help that is printed from them. */
#include "tools/command/arguments.h"
#include "tools/view/view.h"

const struct option_info option_table[OPTION_COUNT] = {
    [OPTION_TARGET] = {"--target", NULL, VALUE_REQUIRED, "NAME|FILE.td",
                       "the machine; by default the input's own, or s390x"},
    [OPTION_EMIT] = {"--emit", NULL, VALUE_REQUIRED, "dag|llvm|bc|asm|c|dot", "what to write; by default dag"},
    [OPTION_OUTPUT] = {"--output", "-o", VALUE_REQUIRED, "OUT", "where to write; by default standard output"},
    [OPTION_NO_LEGALIZE] = {"--no-legalize", NULL, VALUE_NONE, NULL, "only convert between formats"},
    [OPTION_FUNCTION] = {"--function", NULL, VALUE_REQUIRED, "NAME", "only this function; may be repeated"},
    [OPTION_KEEP_GOING] = {"--keep-going", NULL, VALUE_NONE, NULL, "report every function that is refused"},
    [OPTION_VSCALE] = {"--vscale", NULL, VALUE_REQUIRED, "N", "the scale of scalable vectors, unless fixed"},
    [OPTION_CHECK] = {"--check", NULL, VALUE_OPTIONAL, "full|off", "check the invariants; full: all, at each step"},
    [OPTION_TRACE] = {"--trace", NULL, VALUE_NONE, NULL, "print each step on standard error"},
    [OPTION_AROUND] = {"--around", NULL, VALUE_REQUIRED, "VALUE", "trace or draw only what is near, say, %12"},
    [OPTION_RADIUS] = {"--radius", NULL, VALUE_REQUIRED, "N", "how many edges --around reaches; by default 2"},
    [OPTION_STATS] = {"--stats", NULL, VALUE_OPTIONAL, "FILE", "write times and counts as JSON"},
    [OPTION_REUSE] = {"--reuse", NULL, VALUE_REQUIRED, "lifo|fifo|never|random", "how freed node slots are reused"},
    [OPTION_ORDER] = {"--order", NULL, VALUE_REQUIRED, "lifo|random", "how the worklist is drained"},
    [OPTION_SEED] = {"--seed", NULL, VALUE_REQUIRED, "N", "the seed of whatever is random"},
    [OPTION_REPRODUCER] = {"--reproducer", NULL, VALUE_REQUIRED, "FILE", "write a .dag file that repeats this run"},
    [OPTION_INJECT] = {"--inject", NULL, VALUE_REQUIRED, "FAULT|list", "add a deliberate bug (checking builds only)"},
    [OPTION_MAX_NODES] = {"--max-nodes", NULL, VALUE_REQUIRED, "N", "the budget for a function's nodes, or records"},
    [OPTION_PROVE] = {"--prove", NULL, VALUE_NONE, NULL, "ask Z3 for a proof"},
    [OPTION_CONCLUSIVE] = {"--conclusive", NULL, VALUE_NONE, NULL, "fail if too little of a function was reached"},
    [OPTION_TEST] = {"--test", NULL, VALUE_REQUIRED, "COMMAND", "keep what makes 'COMMAND FILE' exit with 0"},
    [OPTION_TYPE] = {"--type", NULL, VALUE_REQUIRED, "TYPE", "explain the steps from this type to registers"},
    [OPTION_HELP] = {"--help", "-h", VALUE_NONE, NULL, "print this help"},
    [OPTION_VERSION] = {"--version", NULL, VALUE_NONE, NULL, "print the version, and how it was built"},
};

#define TAKES(option) (1U << OPTION_##option)

enum {
    COMMON_OPTIONS = TAKES(MAX_NODES) | TAKES(HELP) | TAKES(VERSION),
    RUN_OPTIONS = COMMON_OPTIONS | TAKES(TARGET) | TAKES(CHECK) | TAKES(TRACE) | TAKES(REUSE) | TAKES(ORDER) |
                  TAKES(SEED) | TAKES(INJECT),
    INPUT_OPTIONS = RUN_OPTIONS | TAKES(FUNCTION) | TAKES(VSCALE),
    MAIN_OPTIONS = INPUT_OPTIONS | TAKES(EMIT) | TAKES(OUTPUT) | TAKES(NO_LEGALIZE) | TAKES(STATS) | TAKES(REPRODUCER)
};

const struct subcommand subcommand_table[SUBCOMMAND_COUNT] = {
    {NULL, legalize_command, MAIN_OPTIONS | TAKES(KEEP_GOING) | TAKES(AROUND) | TAKES(RADIUS), 1, 1, "FILE",
     "Rewrite a module so that every value fits the target's registers",
     "FILE holds LLVM IR (.ll or .bc) or .dag text; - is standard input.\n",
     "  legalize --target=s390x --emit=llvm in.ll -o out.ll\n"
     "  legalize --target=my.td --check --trace in.dag\n"
     "  clang-22 -O2 -S -emit-llvm -o - in.c | legalize --emit=dot -\n"},
    {"verify", verify_command, INPUT_OPTIONS | TAKES(PROVE) | TAKES(CONCLUSIVE) | TAKES(STATS), 1, 2,
     "FILE [LEGALIZED]", "Check that legalization keeps each function's meaning",
     "Runs each function before and after, on inputs that favour edge cases and are\n"
     "steered towards code that has not run. If some never does, it is inconclusive.\n"
     "With LEGALIZED, that file is checked as the legalized form of FILE.\n",
     "  legalize verify --target=avr in.ll\n"
     "  legalize verify --prove --target=riscv32 in.ll out.ll\n"},
    {"replay", replay_command, RUN_OPTIONS, 1, UINT32_MAX, "FILE.dag|FOLDER...",
     "Run reproducers, and compare them with their expectations",
     "A reproducer is expected to legalize, unless it has one of these lines:\n"
     "  expect verifies\n"
     "  expect fails \"INVARIANT, OR WORDS OF THE MESSAGE\"\n"
     "Options given here replace those in the files.\n",
     "  legalize --reproducer=bug.dag in.ll\n"
     "  legalize replay --trace bug.dag\n"
     "  legalize replay tests/cases\n"},
    {"reduce", reduce_command, MAIN_OPTIONS | TAKES(TEST), 1, 1, "FILE", "Shrink a failing input to a small reproducer",
     "Keeps the same broken invariant, refusal or wrong result; or, with --test, whatever\n"
     "COMMAND accepts. Ctrl-C stops early, and keeps the best so far. An OUT that ends\n"
     "in .ll or .bc gets LLVM IR.\n",
     "  legalize reduce --target=avr --check big.ll -o small.dag\n"
     "  legalize reduce --test=./still-crashes.sh big.dag -o small.dag\n"},
    {"view", view_command, (INPUT_OPTIONS & ~TAKES(TRACE)) | TAKES(OUTPUT), 1, 1, "FILE",
     "Write a page that steps through a run",
     "The page is one HTML file that fetches nothing. If the run fails, it shows all up to there.\n",
     "  legalize view --target=riscv64 in.ll -o run.html\n"
     "  legalize view --function=main big.bc -o run.html\n"},
    {"targets", targets_command, COMMON_OPTIONS | TAKES(TYPE), 0, 1, "[NAME|FILE.td]",
     "List the built-in targets, or describe one", "",
     "  legalize targets\n"
     "  legalize targets s390x --type='<7 x i19>'\n"},
    {"records", records_command, COMMON_OPTIONS, 1, 1, "FILE.td", "Print a description's records as JSON",
     "The shape is that of llvm-tblgen --dump-json.\n", "  legalize records my.td\n"},
};

const char *invocation(const struct command *command)
{
    const char *name = command->subcommand->name;
    return name ? scratch_format(command->context, "legalize %s", name) : "legalize";
}

static void print_option(lgl_context *context, const struct option_info *option)
{
    struct text left = {.context = context};
    if (option->short_name)
        text_format(&left, "%s, ", option->short_name);
    text_add(&left, option->name);
    if (option->takes != VALUE_NONE)
        text_format(&left, option->takes == VALUE_OPTIONAL ? "[=%s]" : "=%s", option->value_name);
    printf("  %-31s %s\n", text_string(&left), option->help);
}

static void print_help(const struct command *command)
{
    const struct subcommand *subcommand = command->subcommand;
    printf("Usage: %s [OPTION]... %s\n\n%s.\n%s\nOptions:\n", invocation(command), subcommand->operands,
           subcommand->summary, subcommand->details);
    for (enum option_id option = 0; option < OPTION_COUNT; option++)
        if (takes_option(subcommand, option))
            print_option(command->context, &option_table[option]);
    if (!subcommand->name) {
        printf("\nSubcommands, each with its own --help:\n");
        for (size_t i = 1; i < SUBCOMMAND_COUNT; i++)
            printf("  legalize %-8s %s\n", subcommand_table[i].name, subcommand_table[i].summary);
    }
    printf("\nExamples:\n%s\nExit status: 0 done; 1 bad or unsupported input; 2 wrong usage;\n"
           "3 a broken invariant or a wrong result.\n",
           subcommand->examples);
}

static void print_release(void)
{
    printf("legalize %s\n", PACKAGE_VERSION);
    if (CHECKING)
        puts("a checking build");
#ifdef HAVE_LLVM
    puts("with LLVM 22");
#endif
#ifdef HAVE_JEMALLOC
    puts("with jemalloc");
#endif
}

bool asks_for_information(const struct command *command)
{
    const char *fault = command->given[OPTION_INJECT];
    return command->given[OPTION_HELP] || command->given[OPTION_VERSION] || (fault && !strcmp(fault, "list"));
}

void print_information(const struct command *command)
{
    if (command->given[OPTION_HELP])
        print_help(command);
    else if (command->given[OPTION_VERSION])
        print_release();
    else
        for (enum fault fault = FAULT_NONE + 1; fault < FAULT_COUNT; fault++)
            puts(fault_name(fault));
}
