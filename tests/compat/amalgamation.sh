#!/bin/sh
# The two files that an embedder vendors. The installed library is made of them, so the API's tests run on them too.
# shellcheck source=tests/run/command-harness.sh
. "${srcdir:?}/tests/run/command-harness.sh"

amalgamation=$(dirname "$LEGALIZE")/../amalgamation
strict='-std=c11 -pedantic -Wall -Wextra -Wconversion -Werror'

# compiles_alone COMPILER FLAG...
compiles_alone() {
    command -v "$1" >/dev/null && [ -e "$amalgamation/legalize.c" ] || exit $SKIPPED
    cp "$amalgamation/legalize.c" "$amalgamation/legalize.h" .
    # shellcheck disable=SC2086 # a list of words
    "$@" $strict -fsyntax-only legalize.c
}

# As docs/embedding.md has it.
test_the_example_runs_on_the_two_files() {
    command -v clang-22 >/dev/null && [ -e "$amalgamation/legalize.c" ] || exit $SKIPPED
    mkdir legalize
    cp "$amalgamation/legalize.c" "$amalgamation/legalize.h" legalize
    # shellcheck disable=SC2086 # a list of words
    clang-22 $strict -I. "$srcdir/docs/examples/toy.c" legalize/legalize.c -o toy
    ./toy >out
    has out 'fibonacci(186) = 0xfa63c8d9'
    [ "$(wc -l <"$srcdir/docs/examples/toy.c")" -lt 150 ]
}

test_it_suits_a_32_bit_host() {
    compiles_alone i686-linux-gnu-gcc
}

test_it_suits_a_big_endian_host() {
    compiles_alone s390x-linux-gnu-gcc
}

test_the_header_has_no_unnamed_struct() {
    "$srcdir/tools/amalgamate" header >legalize.h
    has legalize.h 'typedef struct lgl_fragment {'
    ! grep -E '(struct|union) [{]' legalize.h || die 'a binding generator cannot name these'
}

test_names_that_two_files_define_are_kept_apart() {
    cat >shared.h <<'END'
struct pair {
    int twice;
};
extern const int table[];
int first(struct pair pair);
END
    echo '#define STEP 1' >step.h
    cat >a.c <<'END'
#include "shared.h"
#include "step.h"
enum { BASE = 10 };
struct local {
    int x;
};
const int table[] = {5, 6};
static int twice(int x)
{
    return 2 * x + STEP;
}
int first(struct pair pair)
{
    return twice((struct local){pair.twice}.x) + BASE;
}
END
    cat >b.c <<'END'
#include "shared.h"
#define STEP 2
enum { BASE = 100 };
struct local {
    int twice, y;
};
static int twice(struct local local)
{
    return 2 * local.twice + STEP;
}
int main(void)
{
    return first((struct pair){.twice = 1}) + twice((struct local){3, 0}) + BASE + table[1];
}
END
    "$srcdir/tools/amalgamate" header >legalize.h
    "$srcdir/tools/amalgamate" source a.c b.c >joined.c
    # shellcheck disable=SC2086 # a list of words
    gcc $strict -c joined.c
    [ "$(nm --extern-only --defined-only --just-symbols joined.o)" = main ]
    gcc joined.o -o joined
    exits 127 ./joined
}

run_tests
