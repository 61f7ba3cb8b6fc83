/* What the families of rules offer each other.
 *
 * A rule takes an operation and returns a value of its result's type (`both`, for two). It only builds: it replaces
 * nothing, and what it builds need not be legal yet. A rule that does not apply returns 0. A definition is a rule that
 * uses words alone, no views, so it serves any type and can be the body of a generated routine. */
#ifndef LEGALIZE_RULE_H
#define LEGALIZE_RULE_H

#include "legalize/rules/views.h"

typedef struct operation operation;
typedef value rule(builder *b, const operation *o);

static inline bool has(const builder *b, enum op op, type_id type)
{
    return b->target->has[op] & breakdown_of(b, type).mask;
}

static inline bool is_short_float(type_id type)
{
    return type == TYPE_HALF || type == TYPE_BFLOAT;
}

/* dispatch.c */
_Noreturn void refuse(builder *b, const operation *o, const char *reason);
/* One lane of a lanewise operation, built or already lowered. */
rule lower_lane;
/* Whether the target has the operation for exactly these types. */
bool target_does(builder *b, enum op op, type_id first, type_id second);

/* Scalar integers, and promoted lanes. */
rule promote, lower_resize, lower_compare, lower_select, lower_freeze, lower_pointer_operation;
rule expand, expand_multiply, expand_shift, lower_glue, lower_by_routine;
rule define_integer, define_bit_operation;
/* What a promoted operation leaves above its result, given what its operands had there. */
enum extension result_extension(enum op op, unsigned flags, enum extension used, enum extension x, enum extension y);
/* The nearest value of a narrower type. */
value saturated(builder *b, value wide, type_id type, enum extension extension);
/* Limbs of x + y or x - y, in x. If `wants_carry`, returns the carry or borrow out as 0 or 1. */
value add_limbs(builder *b, enum op op, value *x, const value *y, uint32_t count, bool wants_carry);
/* An operand of an integer compare, extended as its test needs. */
value compare_operand(builder *b, const operation *o, uint32_t index, type_id type);
/* A compare's result from a register that holds 0 or 1, or a mask. */
value from_truth(builder *b, const operation *o, value truth, bool is_mask);
value select_by_mask(builder *b, value mask, value x, value y);

/* Floats. */
rule lower_float, lower_float_conversion, lower_double_double, define_float, define_float_by_bits;
rule define_conversion;
/* In a generated routine, whatever the target has. */
value convert_by_bits(builder *b, enum op op, type_id type, value x);
value double_double(builder *b, value high, value low);
value double_double_half(builder *b, value x, uint32_t index);

/* Vectors. */
rule lower_lanewise, unroll, lower_lanes, lower_shuffle, lower_reduction, lower_bitcast;

/* Memory. Rules for operations with no value return the chain. */
rule lower_access, lower_memory, lower_reservation, lower_atomic, lower_masked;
/* An integer that holds an address: the offset type, unless pointers are wider than every register. */
type_id address_type(builder *b);
value offset_address(builder *b, value address, uint64_t bytes);
/* The same access, that many bytes on. */
union access access_at(union access access, uint64_t bytes);
union access natural_access(builder *b, type_id type);
/* For that many bytes of a register of `type`. */
union access narrow_access(builder *b, union access access, type_id type, uint32_t bytes);
bool can_reserve(builder *b, uint64_t bytes);
value stack_slot(builder *b, uint64_t bytes, union access access);
value slot_for(builder *b, type_id type);
/* The same bytes as another type. */
value through_memory(builder *b, value x, type_id type);

/* routines.c */
/* libgcc's name for a type, such as "di"; NULL if it has none. */
const char *mode_name(type_id type);
/* The target's symbol for an operation on floats of this type, or NULL. */
const char *float_routine(builder *b, enum op op, type_id type);
/* Calls a routine of the target's. Narrow integer arguments are extended as told. TYPE_NONE: it returns nothing. */
value call_runtime(builder *b, const char *symbol, type_id result, const value *in, uint32_t count,
                   enum extension extension);
/* Calls the generated routine for this operation and these types, which `body` defines the first time. The body may
 * add blocks, and finds its parameters as the operands. */
value call_generated(builder *b, const char *stem, const operation *o, rule *body);
/* Starts a loop whose variables begin as `values` and are then stored there. Returns its head. */
block_id loop_begin(builder *b, value *values, uint32_t count);
/* Goes round again with `next` while the condition holds. */
void loop_end(builder *b, block_id head, value condition, const value *next, uint32_t count);

/* Boundaries. */
void append_legal_parts(builder *b, id_list *list, value v, enum extension spare_bits);
/* The same for all that a terminator passes on, extended as its successors expect. */
void append_arguments(builder *b, id_list *list, const value *arguments, uint32_t count);
enum extension block_param_extension(const builder *b, block_id block, uint32_t index);
enum extension param_extension(struct param param);
void lower_control(builder *b, node_id node, const operation *o, value *results);
void lower_call(builder *b, const operation *o, value *results);
void lower_function_params(builder *b, value *results);
void lower_return(builder *b, const operation *o);
rule lower_va_arg;
void lower_debug_value(builder *b, const operation *o);

#endif
