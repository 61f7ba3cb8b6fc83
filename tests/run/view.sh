#!/bin/sh
# `legalize view` in a real browser, and --around.
# shellcheck source=tests/run/command-harness.sh
. "${srcdir:?}/tests/run/command-harness.sh"

# browse ACTION...: does them on run.html, with what is printed in `out`. See browser.js.
browse() {
    { command -v chromium && command -v node; } >/dev/null || exit "$SKIPPED"
    exits 0 timeout 300 node "$srcdir/tests/run/browser.js" run.html "$@"
}

# The two lanes are one, so the products merge. The function's name is markup.
write_twins() {
    cat >twins.dag <<'END'
dag 1
function @"</script><img src=x onerror=alert(1)>"(%p: ptr) -> i64 {
  %lanes = load %p align 16 : <2 x i64>
  %swapped = shuffle %lanes, %lanes mask [1, 0] : <2 x i64>
  %left = extract %lanes lane 1 : i64
  %right = extract %swapped lane 0 : i64
  %product = mul %left, 3 : i64
  %twin = mul %right, 3 : i64
  %sum = add %product, %twin : i64
  br ^"<b>bold</b>"
^"<b>bold</b>":
  %wide = zext %sum : i128
  %far = ctpop %wide : i128
  %result = trunc %far : i64
  ret %result
}
END
}

test_the_page_tells_what_the_trace_does_and_keeps_names_as_text() {
    write_twins
    legalize view --target=s390x twins.dag -o run.html
    legalize --target=s390x --check --trace twins.dag -o /dev/null 2>trace
    steps=$(grep -c '^step' trace)
    browse print '#run' print 'img, #story p > b b' press End print '#position' press m print '#caption' \
        press ArrowRight print '#nodes .gone title' press ArrowLeft print '#caption' \
        press / type far press Enter print '#step' print '#selection' click '#nodes .processed' print '#selection h2' \
        press Home click '#slider' print '#position'
    has out "@\"</script><img src=x onerror=alert(1)>\" ($steps steps)"
    has out "step $steps of $steps"
    merge=$(sed -n 's/^  merge \(%[0-9]*\) into \(%[0-9]*\)$/\1 now equals \2/p' trace | head -n 1)
    [ "$(grep -cF "${merge:?}" out)" -eq 2 ]
    has out "${merge%% *} = mul"
    has out "$(sed -n 's/^step \([0-9]*\): \(.* = ctpop .* : i128\);.*rule \(.*\)/Step \1: rule \3 on \2/p' trace)"
    has out 'in ^"<b>bold</b>"'
    has out 'Came fromThe input.BecameStep'
    tail -n 1 out | grep -qv -e 'step 0 ' -e "step $steps "
}

test_a_failed_run_has_its_page() {
    write_refused
    exits 1 legalize view --target=s390x refused.dag -o run.html
    has err 'x86_fp80'
    has run.html 'data-failed'
}

test_the_page_jumps_to_the_broken_invariant() {
    needs checking
    needs LLVM
    exits 3 legalize view --inject=no-pending "$srcdir/docs/examples/remap.ll" -o run.html
    mv err message
    browse print '#failure' press i print '#caption' print '#nodes .broken title'
    has out 'Broken invariant: new-node'
    has out "invariant 'new-node' is broken"
    has message "at $(tail -n 1 out)"
}

test_a_legal_module_has_no_run_to_show() {
    printf 'dag 1\nfunction @f() {\n  ret\n}\n' >legal.dag
    exits 1 legalize view legal.dag -o run.html
    has err 'legal for s390x already'
}

test_around_narrows_a_trace_to_a_value_and_what_it_becomes() {
    write_twins
    exits 0 legalize --target=s390x --trace --around=%far --radius=0 twins.dag -o /dev/null
    has err 'in @'
    has err '= ctpop'
    lacks err '= shuffle'
    made=$(sed -n 's/^  new \(%[0-9]*\) = ctpop.*/\1/p' err | head -n 1)
    exits 0 legalize --target=s390x --trace --around="$made" --radius=0 twins.dag -o /dev/null
    has err "new $made = ctpop"
    lacks err '= shuffle'
}

test_around_narrows_a_drawing() {
    write_twins
    exits 0 legalize --no-legalize --emit=dot --around=sum --radius=1 twins.dag
    [ "$(grep -c 'label="%' out)" -eq 4 ]
    [ "$(grep -c -- '->' out)" -eq 3 ]
    exits 0 legalize --target=s390x --emit=dot --around=lanes --radius=0 twins.dag
    has out '= load'
    lacks out '= mul'
}

test_around_needs_a_value_and_something_to_narrow() {
    write_twins
    exits 1 legalize --emit=dot --around=%nothing twins.dag
    has err 'no value %nothing'
    exits 1 legalize --emit=dot --around=%9999 twins.dag
    exits 2 legalize --around=%sum twins.dag
}

run_tests
