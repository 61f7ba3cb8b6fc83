/* The rules for memory. Those for operations with no value return the chain. */
#ifndef LEGALIZE_MEMORY_H
#define LEGALIZE_MEMORY_H

#include "dag/graph/regroup.h"
#include "legalize/rules/rule.h"

rule lower_access, lower_memory, lower_reservation, lower_atomic, lower_masked;
void lower_interleaved(builder *b, const operation *o, value *results);
/* For prepare_vectors: a load that only shuffles take apart, and a shuffle that only this store uses. Each returns
 * whether it has replaced them with one interleaved access. */
bool find_interleaved_load(builder *b, node_id whole);
bool find_interleaved_store(builder *b, node_id shuffle, node_id store);
/* Which of `ways` alternating fields of its first operand a shuffle takes; `ways` if none. */
uint32_t field_taken(const builder *b, node_id shuffle, uint32_t ways);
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

#endif
