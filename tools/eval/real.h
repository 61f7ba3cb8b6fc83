/* Between the bits of the seven float types and MPFR's numbers. */
#ifndef TOOLS_EVAL_REAL_H
#define TOOLS_EVAL_REAL_H

#include "tools/eval/datum.h"

#include <mpfr.h>

/* The bits of a significand. For ppc_fp128, the most that two doubles can span. */
uint32_t real_precision(type_id type);
/* The format that holds the sign, the class and a NaN's payload: for ppc_fp128, the larger double's. */
struct float_format leading_format(type_id type);
uint32_t sign_position(type_id type);

bool real_is_nan(type_id type, mpz_srcptr bits);
bool real_is_signalling(type_id type, mpz_srcptr bits);
bool real_is_subnormal(type_id type, mpz_srcptr bits);

/* Gives x the exact value. Returns false for bits that no operation makes: an x86_fp80 with the wrong leading bit, or
 * a ppc_fp128 whose larger double is not the nearest one. */
bool real_decode(mpfr_ptr x, type_id type, mpz_srcptr bits);

/* Rounds to nearest, once. If x is inexact, it was cut towards zero, to two bits more than the type has at least.
 * A NaN is quiet, with no payload. */
void real_encode(mpz_ptr bits, type_id type, mpfr_srcptr x, bool is_inexact);

/* How a magnitude is rounded. */
enum real_rounding { REAL_EVEN, REAL_HALF_UP, REAL_UP, REAL_DOWN };

/* The same for an exact x, in any mode. The type is not ppc_fp128. */
void real_round(mpz_ptr bits, type_id type, mpfr_srcptr x, enum real_rounding mode);

/* Gives a quiet NaN as much as fits of another's payload. */
void real_copy_payload(mpz_ptr bits, type_id type, mpz_srcptr source, type_id source_type);

#endif
