#!/bin/sh
# What a release promises to programs that are already written or linked. The lists here only ever grow, and client.c
# never changes.
# shellcheck source=tests/run/command-harness.sh
. "${srcdir:?}/tests/run/command-harness.sh"

compat=$srcdir/tests/compat
libraries=$(dirname "$LEGALIZE")/../.libs

needs_library() {
    [ -e "$libraries/$1" ] || exit $SKIPPED
}

list_declared() {
    cat "$srcdir"/include/legalize/*.h | sed -n 's/^LGL_API[^(]*\(lgl_[a-z_]*\)(.*/\1/p' | LC_ALL=C sort >declared
}

# exports_are_listed LIBRARY NM-OPTION. AddressSanitizer adds names of its own.
exports_are_listed() {
    needs_library "$1"
    list_declared
    nm "$2" --defined-only --just-symbols "$libraries/$1" | grep -v '^__odr_asan' | LC_ALL=C sort |
        diff declared -
}

test_the_shared_library_exports_the_headers_functions_and_no_more() {
    exports_are_listed liblegalize.so --dynamic
}

test_the_static_library_has_no_other_global_symbol() {
    exports_are_listed liblegalize.a --extern-only
}

test_the_headers_declare_all_that_was_released() {
    list_declared
    LC_ALL=C comm -23 "$compat/exports.txt" declared | diff /dev/null -
}

test_operations_keep_their_numbers() {
    sed -n 's/^LGL_OP(\([A-Z0-9_]*\),.*/\1/p' "$srcdir/include/legalize/ops.def" |
        head -n "$(wc -l <"$compat/operations.txt")" | diff "$compat/operations.txt" -
}

test_the_shared_library_is_small_and_needs_only_libc() {
    needs_library liblegalize.so
    strip -o stripped.so "$libraries/liblegalize.so"
    [ "$(wc -c <stripped.so)" -lt 750000 ] || die "it has $(wc -c <stripped.so) bytes"
    [ "$(readelf --dynamic stripped.so | sed -n 's/.*(NEEDED).*\[\(lib[a-z]*\).*/\1/p')" = libc ]
}

test_the_library_has_no_mutable_global() {
    needs_library liblegalize.a
    ! nm "$libraries/liblegalize.a" | grep -q __asan_ || exit $SKIPPED # AddressSanitizer adds globals of its own
    size -A "$libraries/liblegalize.a" >sections
    has sections .text
    awk '$1 ~ /^\.t?(data|bss)/ && $1 !~ /^\.data\.rel\.ro/ && $2 > 0 { print; found = 1 } END { exit found }' sections
}

test_the_client_runs_as_cxx() {
    needs_library liblegalize.so
    g++ -x c++ -std=c++11 -pedantic -Wall -Werror -I"$srcdir/include" "$compat/client.c" -L"$libraries" -llegalize -o client
    LD_LIBRARY_PATH=$libraries ./client
}

# The page's functions go first, and its other pieces of C make up main.
test_the_embedding_page_runs() {
    needs_library liblegalize.so
    awk 'BEGIN { print "#include <legalize/legalize.h>\n#include <stdio.h>\n#include <string.h>" }
         /^```/ { inside = $0 == "```c"; first = 1; next }
         inside && first { is_function = $1 == "static"; first = 0 }
         inside && is_function { print }
         inside && !is_function { body = body $0 "\n" }
         END { print "int main(void) {\n" body "}" }' "$srcdir/docs/embedding.md" >page.c
    gcc -Wall -Werror -I"$srcdir/include" page.c -L"$libraries" -llegalize -o page
    LD_LIBRARY_PATH=$libraries ./page >out
    has out umulh
    has out lshr
}

test_each_header_stands_alone() {
    for header in "$srcdir"/include/legalize/*.h; do
        gcc -std=c99 -pedantic -Wall -Wextra -Werror -I"$srcdir/include" -fsyntax-only "$header"
    done
}

run_tests
