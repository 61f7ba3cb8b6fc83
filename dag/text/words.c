/* The format's vocabulary. */
#include "dag/text/words.h"

#define WORDS(name, ...)                                                                                               \
    static const char *const name##_list[] = {__VA_ARGS__};                                                            \
    const struct words name = {name##_list, COUNT_OF(name##_list)}

WORDS(node_flag_words, "nuw", "nsw", "exact", "disjoint", "nneg", "inbounds", "edge_poison", "tail", "nnan", "ninf",
      "nsz", "arcp", "contract", "afn", "reassoc");
WORDS(int_test_words, [TEST_EQ] = "eq", [TEST_NE] = "ne", [TEST_UGT] = "ugt", [TEST_UGE] = "uge", [TEST_ULT] = "ult",
      [TEST_ULE] = "ule", [TEST_SGT] = "sgt", [TEST_SGE] = "sge", [TEST_SLT] = "slt", [TEST_SLE] = "sle");
WORDS(float_test_words, "false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge", "ult",
      "ule", "une", "true");
WORDS(ordering_words, NULL, "unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst");
WORDS(rmw_words, "xchg", "add", "sub", "and", "nand", "or", "xor", "max", "min", "umax", "umin", "fadd", "fsub", "fmax",
      "fmin", "uinc_wrap", "udec_wrap", "usub_cond", "usub_sat", "fmaximum", "fminimum");
WORDS(param_flag_words, "signext", "zeroext", "inreg", "byval", "sret", "padding", "noext", "struct", "array",
      "member");
WORDS(symbol_flag_words, "defined", "constant", "thread_local", "hidden", "local", "runtime", "generated", "strict");
WORDS(symbol_kind_words, "function", "data", "alias");
WORDS(linkage_words, "external", "internal", "weak", "common");

_Static_assert(COUNT_OF(rmw_words_list) == RMW_COUNT, "every update needs a word");

const char *word_for(struct words words, uint32_t number)
{
    return number < words.count && words.words[number] ? words.words[number] : "?";
}

const char *flag_name(unsigned flags)
{
    return word_for(node_flag_words, (uint32_t)__builtin_ctz(flags));
}

int accept_one_of(struct lexer *lexer, struct words words)
{
    return accept_choice(lexer, words.words, words.count);
}

void print_flags(struct text *text, struct words words, uint32_t flags)
{
    for (; flags; flags &= flags - 1) {
        text_add(text, " ");
        text_add(text, word_for(words, (uint32_t)__builtin_ctz(flags)));
    }
}

const char *number_word(enum op op)
{
    switch (op) {
    case OP_PIN:
    case OP_PART: return "number";
    case OP_LANDING_PAD: return "cleanup";
    case OP_SEXT_LOW: return "bits";
    case OP_FPTRUNC_ROUND: return "mode";
    case OP_IS_FPCLASS: return "classes";
    case OP_EXTRACT:
    case OP_ZEXT_LANES:
    case OP_SEXT_LANES:
    case OP_FPEXT_LANES:
    case OP_SITOFP_LANES:
    case OP_UMUL_LANES:
    case OP_SMUL_LANES:
    case OP_INSERT: return "lane";
    case OP_BARRIER: return "fence";
    default: return "scale";
    }
}

static type_id implied_by_own_shape(const lgl_context *context, enum op op, uint32_t index, type_id first,
                                    type_id result)
{
    switch (op) {
    case OP_SELECT: return index ? result : TYPE_NONE;
    case OP_BARRIER:
    case OP_FREEZE: return result;
    case OP_BUILD: return type_at(context, result)->scalar;
    case OP_INSERT:
    case OP_INSERT_AT: return index == 0 ? result : index == 1 ? type_at(context, result)->scalar : TYPE_NONE;
    case OP_SWITCH:
    case OP_SHUFFLE: return first;
    default: return TYPE_NONE;
    }
}

type_id implied_type(const lgl_context *context, enum op op, uint32_t index, type_id first, type_id result)
{
    switch (op_table[op].shape) {
    case SHAPE_OWN: return implied_by_own_shape(context, op, index, first, result);
    case SHAPE_INT_COMPARE:
    case SHAPE_FLOAT_COMPARE: return first;
    case SHAPE_INT_TO_INT:
    case SHAPE_INT_TO_FLOAT:
    case SHAPE_FLOAT_TO_INT:
    case SHAPE_FLOAT_TO_FLOAT: return TYPE_NONE;
    case SHAPE_CARRY: return index < 2 ? result : TYPE_NONE;
    case SHAPE_FLOAT_SCALE: return index < 1 ? result : TYPE_NONE;
    default: return result;
    }
}
