#!/bin/sh
# `legalize reduce`.
# shellcheck source=tests/run/command-harness.sh
. "${srcdir:?}/tests/run/command-harness.sh"

# write_haystack BLOCKS NEEDLE: a long function of legal code, with branches, a loop, calls and data. Halfway through,
# the lines of NEEDLE turn %x into %y, and may use the pointer %p.
write_haystack() {
    awk -v blocks="$1" -v needle="$2" 'BEGIN {
        split("add xor sub and or mul", ops)
        print "dag 1\ndata @count size 8 align 8 {}\nfunction @note(i64) -> i64"
        print "function @main(%p: ptr) {\n  %r = call @haystack(%p, i64 1) : i64\n  store @count, %r align 8\n  ret\n}"
        print "function @haystack(%p: ptr, %n: i64) -> i64 {\n  br ^b0(%n)"
        for (b = 0; b < blocks; b++) {
            printf "^b%d(%%v%d.0: i64):\n", b, b
            for (i = 1; i <= 20; i++)
                printf "  %%v%d.%d = %s %%v%d.%d, %s : i64\n", b, i, ops[1 + (b + i * i) % 6], b, i - 1, i % 3 ? b + i : "%n"
            last = "%v" b ".20"
            if (b == int(blocks / 2)) {
                printf "  %%x = call @note(%s) : i64\n%s\n", last, needle
                last = "%y"
            }
            printf "  store %%p, %s align 8\n  %%c%d = icmp eq %s, %d : i1\n", last, b, last, b
            printf "  br_if %%c%d, ^b%d(%s), ^b%d(%s)\n", b, b % 5 ? blocks : b, last, b + 1, last
        }
        printf "^b%d(%%result: i64):\n  ret %%result\n}\n", blocks
    }' >haystack.dag
}

# shrinks_to MOST-NODES OPTION... FILE: the result is in small.dag.
shrinks_to() {
    most=$1
    shift
    exits 0 legalize reduce "$@" -o small.dag
    has err 'nodes after'
    legalize --no-legalize --stats=stats.json small.dag -o /dev/null
    [ "$(statistic stats.json nodes_before)" -le "$most" ] || die "too large: $(cat small.dag)"
    [ "$(grep -c '^function\|^data' small.dag)" -eq 1 ] || die "more than one symbol: $(cat small.dag)"
}

# The same, and no branch is left.
reduces_to() {
    shrinks_to "$@"
    lacks small.dag '  br'
    lacks small.dag '  switch'
}

wide_add='  %a = load %p align 8 : i512\n  %w = zext %x : i512\n  %s = add %a, %w : i512\n  store %p, %s align 8\n  %y = load %p align 8 : i64'
# Both operations widen %v, so two nodes merge and there is an entry to expunge.
widened_twice='  %v = load %p align 4 : <2 x bfloat>\n  %s = fmul %v, %v : <2 x bfloat>\n  %d = fadd %s, %v : <2 x bfloat>
  store %p, %d align 4\n  %y = load %p align 8 : i64'

test_a_broken_invariant_stays_the_same_one() {
    needs checking
    write_haystack 40 "$widened_twice"
    for fault in no-pending no-expunge; do
        exits 3 legalize --check --inject=$fault haystack.dag
        invariant=$(grep -o "invariant '[a-z-]*'" err)
        reduces_to 4 --inject=$fault haystack.dag
        exits 3 legalize replay small.dag
        has out "$invariant"
        exits 0 legalize replay --inject=none small.dag
    done
}

test_a_wrong_result_stays_and_its_type_narrows() {
    needs checking
    write_haystack 8 "$wide_add"
    reduces_to 4 --inject=wrong-carry haystack.dag
    has small.dag 'expect verifies'
    has small.dag ': i128'
    exits 3 legalize verify small.dag
    exits 0 legalize replay --inject=none small.dag
}

test_a_refusal_keeps_its_operation_and_sheds_its_lanes() {
    write_haystack 40 '  %f = load %p align 16 : <4 x x86_fp80>\n  %g = pow %f, %f : <4 x x86_fp80>
  %h = fsub %g, %f : <4 x x86_fp80>\n  store %p, %h align 16\n  %y = add %x, 1 : i64'
    reduces_to 4 haystack.dag
    exits 1 legalize small.dag
    has err 'pow on x86_fp80'
}

test_a_test_command_decides_and_sees_only_valid_graphs() {
    write_haystack 10 '  %y = ctpop %x : i64'
    cat >'my test' <<'END'
#!/bin/sh
legalize --no-legalize "$1" -o /dev/null || touch invalid
grep -q ctpop "$1" && rm "$1"
END
    chmod +x 'my test'
    mkdir temporary
    TMPDIR=$PWD/temporary reduces_to 4 --test='my test' haystack.dag
    has small.dag 'ctpop %0 : i8'
    [ ! -e invalid ]
    rmdir temporary
}

test_a_switch_keeps_only_the_case_that_matters() {
    cat >switch.dag <<'END'
dag 1
function @pick(%x: i32, %p: ptr) {
  switch %x, ^other, 1 ^one, 2 ^two, 3 ^three
^one:
  ret
^two:
  store %p, %x align 4
  ret
^three:
  trap
  ret
^other:
  ret
}
END
    reduces_to 3 --test='grep -q trap' switch.dag
}

test_a_test_for_llvm_ir_gets_llvm_ir() {
    needs LLVM
    reduces_to 4 --test='grep -q "urem i128"' "$srcdir/docs/examples/fibonacci.ll"
    has small.dag urem
}

test_a_foreign_node_keeps_its_types_and_stays_valid() {
    needs LLVM
    cat >foreign.ll <<'END'
target triple = "x86_64-unknown-linux-gnu"
define <8 x float> @least(<8 x float> %a, <8 x float> %b) {
  %slot = alloca i64
  call void @llvm.lifetime.start.p0(ptr %slot)
  %sum = fadd <8 x float> %a, %b
  %r = call <8 x float> @llvm.x86.avx.min.ps.256(<8 x float> %sum, <8 x float> %b)
  ret <8 x float> %r
}
END
    for needed in avx.min lifetime.start; do
        exits 0 legalize reduce --test="grep -q $needed" foreign.ll -o small.dag
        exits 0 legalize --no-legalize --emit=llvm small.dag
        has out "$needed"
        lacks out fadd
    done
}

test_the_name_of_the_output_chooses_llvm_ir() {
    needs LLVM
    write_haystack 2 '  %f = load %p align 16 : x86_fp80\n  %g = pow %f, %f : x86_fp80\n  store %p, %g\n  %y = add %x, 1 : i64'
    for output in small.ll small.bc; do
        exits 0 legalize reduce --target=s390x haystack.dag -o $output
        exits 1 legalize --target=s390x $output
        has err 'pow on x86_fp80'
    done
    has small.ll 'x86_fp80 @llvm.pow'
    [ "$(head -c 2 small.bc)" = BC ]
}

test_what_llvm_ir_cannot_hold_is_kept_beside_it() {
    needs LLVM
    printf 'dag 1\nfunction @f() -> i64 {\n  %%t = foreign "read_clock" : i64\n  ret %%t\n}\n' >clock.dag
    exits 1 legalize reduce --test='grep -q read_clock' clock.dag -o small.ll
    has err 'small.ll.dag'
    has small.ll.dag read_clock
}

# Each refers to others, whose numbers change when the rest go.
test_one_function_in_thousands_is_found_in_a_few_tries() {
    awk 'BEGIN {
        print "dag 1"
        for (i = 0; i < 2000; i++) {
            printf "data @d%d size 8 align 8 {\n}\nfunction @f%d(%%x: i64) -> i64 {\n", i, i
            printf "  %%y = %s : i64\n  store @d%d, %%y\n", i == 1234 ? "ctpop %x" : "add %x, 1", i
            printf "  %%z = call @f%d(%%y) : i64\n  ret %%z\n}\n", i / 2
        }
    }' >many.dag
    exits 0 legalize reduce --test='grep -q ctpop' --stats=stats.json many.dag -o small.dag
    has small.dag '@f1234('
    [ "$(grep -c '^function\|^data' small.dag)" -eq 1 ]
    [ "$(grep -c '(functions)$' err)" -ge 10 ]
    [ "$(statistic stats.json tries)" -le 60 ]
}

test_a_block_deep_among_branches_is_found_in_a_few_tries() {
    awk 'BEGIN {
        print "dag 1\nfunction @f(%p: ptr, %x: i64) {\n  br ^b0"
        for (i = 0; i < 300; i++) {
            printf "^b%d:\n  %%y%d = %s : i64\n  store %%p, %%y%d\n", i, i, i == 211 ? "ctpop %x" : "add %x, " i + 1, i
            printf "  %%c%d = icmp eq %%x, %d : i1\n  br_if %%c%d, ^b%d, ^out\n", i, i, i, i + 1
        }
        print "^b300:\n  ret\n^out:\n  ret\n}"
    }' >deep.dag
    exits 0 legalize reduce --test='grep -q ctpop' --stats=stats.json deep.dag -o small.dag
    lacks small.dag '^'
    [ "$(statistic stats.json tries)" -le 60 ]
}

test_an_input_with_nothing_to_keep_is_an_error() {
    write_wide_add
    exits 1 legalize reduce add.dag -o small.dag
    has err 'nothing to reduce'
    exits 1 legalize reduce --test=false add.dag -o small.dag
    has err 'exit status 1'
    [ ! -e small.dag ]
}

test_a_candidate_on_which_the_test_hangs_is_given_up() {
    write_haystack 1 '  %y = ctpop %x : i64'
    cat >stalling <<'END'
#!/bin/sh
grep -q ctpop "$1" && exit
[ -e stalled ] && exit 1
touch stalled
sleep 100
touch finished
END
    chmod +x stalling
    reduces_to 4 --test=./stalling haystack.dag
    [ -e stalled ]
    [ ! -e finished ]
}

test_an_interrupt_keeps_the_best_so_far() {
    write_haystack 10 '  %y = ctpop %x : i64'
    # Once it has accepted a smaller file, the test interrupts the reducer and hangs.
    cat >impatient <<'END'
#!/bin/sh
if [ -e accepted ] && [ "$(wc -l <accepted)" -lt "$(wc -l <haystack.dag)" ]; then
    kill -INT "$(cat reducer)"
    exec sleep 1000
fi
grep -q ctpop "$1" && cp "$1" accepted
END
    chmod +x impatient
    exits 0 sh -c 'echo $$ >reducer; exec legalize reduce --test=./impatient haystack.dag'
    has err interrupted
    cmp accepted out
}

run_tests
