/* The rules for values that cross between blocks and between functions. */
#ifndef LEGALIZE_BOUNDARY_H
#define LEGALIZE_BOUNDARY_H

#include "legalize/rules/rule.h"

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
