#!/bin/sh
# eBPF has 512 bytes of stack, so the temporaries of many wide operations must share them.
# shellcheck source=tests/run/command-harness.sh
. "${srcdir:?}/tests/run/command-harness.sh"

# Each step has a temporary of its own, and reads the one before.
write_steps() {
    echo 'void steps(__int128 *x) {'
    for i in $(seq 24); do
        echo "x[0] = x[0] / x[$i] + (x[0] >> 7) % x[$i] + x[0] * 3;"
    done
    echo '}'
}

test_many_divisions_fit_the_stack() {
    needs LLVM
    write_steps >steps.c
    clang-22 --target=bpfel -O2 -S -emit-llvm steps.c
    legalize --target=bpf --emit=llvm steps.ll -o legal.ll
    [ "$(grep -c alloca legal.ll)" -ge 48 ]
    opt-22 -passes=always-inline legal.ll | llc-22 -O2 -mcpu=v3 -o steps.s
}

test_temporaries_that_share_room_keep_their_values() {
    needs LLVM
    [ "$(uname -m)" = x86_64 ] || exit "$SKIPPED"
    write_steps >steps.c
    cat >main.c <<'END'
#include <stdio.h>
void steps(__int128 *x);
int main(void)
{
    __int128 x[25];
    for (int i = 0; i < 25; i++)
        x[i] = (((__int128)0x123456789abcdef << 60) + 12345) / (i % 2 ? 7 : -7) >> 4 * i;
    steps(x);
    printf("%llx %llx\n", (long long)(x[0] >> 64), (long long)x[0]);
}
END
    clang-22 -w -fwrapv -O2 -S -emit-llvm steps.c
    legalize --target=bpf --emit=llvm steps.ll -o legal.ll
    has legal.ll llvm.lifetime.end
    for form in steps legal; do
        sed -i '/^target /d; s/"target-\(cpu\|features\)"="[^"]*"//g' $form.ll
        clang-22 -w -O2 $form.ll main.c -o $form
    done
    [ "$(./legal)" = "$(./steps)" ]
}

run_tests
