/* The one table that chooses a node's rule.
 *
 * A node goes to each row that names its operation and its action, from the top, until a rule applies. So a specific
 * rule stands above its class's, and that above the definition. */
#include "legalize/rules/table.h"

#include "legalize/rules/float/strict.h"
#include "legalize/rules/rules.h"
#include "legalize/rules/shape/shape.h"

/* The boundary rules, in the form that the table holds. */
#define BOUNDARY_RULE(name, statement)                                                                                 \
    static void name(builder *b, node_id node, const operation *o, value *results)                                     \
    {                                                                                                                  \
        (void)node, (void)results;                                                                                     \
        statement;                                                                                                     \
    }
BOUNDARY_RULE(take_part, results[0] = one_step_part(b, o->in[0], o->detail))
BOUNDARY_RULE(take_both, (results[0] = o->in[0], results[1] = o->in[1], (void)b))
BOUNDARY_RULE(cross_call, lower_call(b, o, results))
BOUNDARY_RULE(move_interleaved, lower_interleaved(b, o, results))
BOUNDARY_RULE(cross_return, lower_return(b, o))
BOUNDARY_RULE(split_debug_value, lower_debug_value(b, o))
BOUNDARY_RULE(refuse_foreign, refuse(b, o, "it is a foreign operation, and no hook lowers it"))

/* clang-format off */
#define RULE(rule, actions, rank, ...) {{__VA_ARGS__}, ON_##actions, RANK_##rank, #rule, rule, NULL}
#define EDGE(rule, actions, rank, ...) {{__VA_ARGS__}, ON_##actions, RANK_##rank, #rule, NULL, rule}

const struct rule_row rule_table[] = {
    /*   rule                     action    rank        operations */

    /* Scalar integers and pointers */
    RULE(match_count,             SCALAR,   COMPOUND,   OP_SHL, OP_LSHR, OP_ASHR),
    RULE(lower_resize,            SCALAR,   REGISTER,   OP_TRUNC, OP_ZEXT, OP_SEXT),
    RULE(lower_compare,           SCALAR,   REGISTER,   OP_ICMP, OP_ICMP_MASK),
    RULE(lower_select,            SCALAR,   REGISTER,   OP_SELECT),
    RULE(lower_freeze,            SCALAR,   REGISTER,   OP_FREEZE),
    RULE(lower_pointer_operation, SCALAR,   REGISTER,   OP_PTRADD, OP_PTRTOINT, OP_INTTOPTR),
    RULE(lower_glue,              ANY,      COMPOUND,   OP_ADDC, OP_ADDE, OP_SUBC, OP_SUBE),
    RULE(promote,                 PROMOTED, REGISTER,   EVERY_INTEGER_OP),
    RULE(expand,                  EXPANDED, LIMBS,      EVERY_INTEGER_OP),
    RULE(define_integer,          SCALAR,   DEFINITION, EVERY_INTEGER_OP),
    RULE(define_bit_operation,    SCALAR,   DEFINITION, EVERY_INTEGER_OP),
    RULE(define_wide_division,    SCALAR,   COMPOUND,   OP_UDIV_WIDE),
    RULE(lower_by_routine,        SCALAR,   DEFINITION, EVERY_INTEGER_OP),

    /* Scalar floats */
    RULE(lower_double_double,     SCALAR,   FLOAT,      EVERY_FLOAT_OP),
    RULE(lower_float_conversion,  SCALAR,   FLOAT,      EVERY_FLOAT_OP),
    RULE(lower_float,             SCALAR,   FLOAT,      EVERY_FLOAT_OP),
    RULE(define_float,            SCALAR,   FLOAT,      EVERY_FLOAT_OP),
    RULE(define_float_by_bits,    SCALAR,   FLOAT,      EVERY_FLOAT_OP),

    /* Vectors */
    RULE(lower_strict_lanes,      VECTOR,   VECTOR,     EVERY_FLOAT_OP),
    RULE(lower_lanewise,          VECTOR,   VECTOR,     EVERY_LANEWISE_OP),
    RULE(unroll,                  VECTOR,   LANES,      EVERY_LANEWISE_OP),
    RULE(lower_bitcast,           ANY,      ACCESS,     OP_BITCAST, OP_TO_BITS, OP_FROM_BITS),
    RULE(lower_shuffle,           ANY,      VECTOR,     OP_SHUFFLE),
    RULE(lower_lanes,             ANY,      LANES,      EVERY_STRUCTURAL_OP),
    RULE(lower_reduction,         ANY,      COMPOUND,   EVERY_REDUCTION),

    /* Memory */
    RULE(lower_access,            ANY,      ACCESS,     OP_LOAD, OP_STORE),
    RULE(lower_atomic,            ANY,      COMPOUND,   OP_LOAD, OP_STORE, OP_ATOMIC_RMW, OP_CMPXCHG),
    RULE(lower_memory,            ANY,      COMPOUND,   OP_SLOT, OP_ALLOCA, OP_MEMCPY, OP_MEMMOVE, OP_MEMSET),
    RULE(define_signed_load,      ANY,      COMPOUND,   OP_LOAD_SIGNED),
    RULE(lower_memory,            ANY,      COMPOUND,   OP_LOAD_LOW, OP_STORE_LOW),
    EDGE(move_interleaved,        ANY,      COMPOUND,   OP_LOAD_INTERLEAVED, OP_STORE_INTERLEAVED),
    RULE(lower_masked,            ANY,      COMPOUND,   OP_MASKED_LOAD, OP_MASKED_STORE, OP_GATHER, OP_SCATTER,
                                                        OP_EXPAND_LOAD, OP_COMPRESS_STORE),

    /* Boundaries */
    EDGE(take_part,               ANY,      PARTS,      OP_PART),
    EDGE(take_both,               ANY,      PARTS,      OP_BOTH),
    EDGE(cross_call,              ANY,      CALL,       OP_CALL, OP_INVOKE, OP_TAIL_CALL),
    EDGE(cross_return,            ANY,      CALL,       OP_RET),
    RULE(lower_va_arg,            ANY,      COMPOUND,   OP_VA_ARG),
    RULE(lower_barrier,           ANY,      COMPOUND,   OP_BARRIER),
    EDGE(split_debug_value,       ANY,      COMPOUND,   OP_DEBUG_VALUE),
    EDGE(refuse_foreign,          ANY,      COMPOUND,   OP_FOREIGN, OP_FOREIGN_PURE),
    EDGE(lower_control,           ANY,      COMPOUND,   EVERY_BOUNDARY_OP),

    {{0}, 0, 0, NULL, NULL, NULL}};
/* clang-format on */

_Static_assert(COUNT_OF(rule_table) <= 64 + 1, "the index holds a set of rows in 64 bits");
