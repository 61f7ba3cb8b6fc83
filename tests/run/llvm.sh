#!/bin/sh
# What the LLVM bridge keeps, what it drops, and how it refuses.
# shellcheck disable=SC2016 # the dollar signs are LLVM syntax
# shellcheck source=tests/run/command-harness.sh
. "${srcdir:?}/tests/run/command-harness.sh"

# lower TARGET: legalizes the standard input, and leaves in `out` what LLVM has verified and printed again.
lower() {
    needs LLVM
    cat >in.ll
    legalize --target="$1" --check --emit=llvm in.ll -o legal.ll
    opt-22 -S -passes=verify legal.ll -o out
}

# refused TARGET [OPTION]: the standard input gets status 1, no output, and a message in `err`.
refused() {
    needs LLVM
    cat >in.ll
    exits 1 legalize --target="$1" "${2:---emit=llvm}" in.ll
    [ ! -s out ]
}

# refused_ahead [OPTION]: the standard input meets the node budget by an estimate, and so before it takes memory.
refused_ahead() {
    refused s390x "$@"
    has err 'would exceed the node budget of 16777216 (--max-nodes)'
}

# repeated COUNT LINE: with each # in it as the line's number.
repeated() {
    seq "$1" | awk -v line="$2" '{ copy = line; gsub(/#/, $0, copy); print copy }'
}

through_dag() {
    legalize --target="$1" --emit=dag in.ll -o legal.dag
    legalize --no-legalize --emit=llvm legal.dag -o again.ll
    opt-22 -S -passes=verify again.ll -o out
}

test_a_function_with_a_new_signature_keeps_all_else() {
    lower s390x <<'END'
$group = comdat any
@pointer = global ptr @wide
@label = global ptr blockaddress(@wide, %next)
define weak_odr dso_local noundef i128 @wide(i128 noundef returned %x, ptr nonnull %p, i8 signext range(i8 0, 9) %n)
        unnamed_addr cold memory(none) "key"="value" section "mine" comdat($group) align 32 !note !0 {
  br label %next
next:
  ret i128 %x
}
define i128 @caller(ptr %p) {
  %r = tail call i128 @wide(i128 1, ptr align 4 %p, i8 signext 2) nounwind, !note !0
  ret i128 %r
}
!0 = !{!"kept"}
END
    has out 'define weak_odr dso_local void @wide(ptr sret([16 x i8]) align 8 %0, ptr %x, ptr nonnull %p, i32 signext %n)'
    has out 'unnamed_addr #0 section "mine" comdat($group) align 32 !note !0'
    has out '{ cold "key"="value" }'
    has out '@pointer = global ptr @wide'
    has out 'blockaddress(@wide, %next)'
    has out 'ptr align 4 %p, i32 signext 2) #1, !note !0'
    lacks out 'tail call'
    lacks out 'target '
}

test_metadata_stays_while_it_is_true() {
    lower s390x <<'END'
define void @f(ptr %p, ptr %q) {
  %wide = load i128, ptr %p, !range !0, !noundef !2, !nontemporal !3
  store volatile i128 %wide, ptr %q
  %same = load i32, ptr %q, !range !1
  %c = icmp eq i32 %same, 1
  br i1 %c, label %yes, label %no, !prof !4
yes:
  ret void
no:
  unreachable
}
!0 = !{i128 0, i128 5}
!1 = !{i32 0, i32 5}
!2 = !{}
!3 = !{i32 1}
!4 = !{!"branch_weights", i32 1, i32 9}
END
    [ "$(grep -c 'load i64, .*!nontemporal' out)" -eq 2 ]
    [ "$(grep -c 'store volatile i64' out)" -eq 2 ]
    has out '!{i32 0, i32 5}'
    has out branch_weights
    lacks out i128
    lacks out noundef
    lacks out zext
}

test_legal_aggregates_keep_their_types_in_signatures() {
    lower x86-64 <<'END'
%pair = type { i32, [2 x double] }
define %pair @same(%pair %x, {} %nothing) {
  ret %pair %x
}
define { i128, i1 } @split(i128 %x) {
  %r = call { i128, i1 } @llvm.uadd.with.overflow(i128 %x, i128 1)
  ret { i128, i1 } %r
}
END
    has out 'define %pair @same(%pair %x, {} %nothing)'
    has out 'define { i64, i64, i8 } @split(i64 %x.0, i64 %x.1)'
    lacks out with.overflow.i128
}

test_an_empty_array_of_an_illegal_type_leaves_the_signature() {
    lower x86-64 <<'END'
declare void @variadic(...)
define { i32, [0 x i128] } @f([0 x i128] %none, i32 noundef %x) {
  call void (...) @variadic([0 x i128] %none, i32 %x)
  %r = musttail call { i32, [0 x i128] } @f([0 x i128] %none, i32 %x)
  ret { i32, [0 x i128] } %r
}
declare [0 x i64] @legal([0 x i64])
END
    has out 'define i32 @f(i32 noundef %x)'
    has out '@variadic(i32 %x)'
    has out 'declare [0 x i64] @legal([0 x i64])'
    lacks out i128
}

test_an_intrinsic_of_a_fixed_illegal_integer_goes_through_memory() {
    lower i686 <<'END'
define i64 @f() {
  %start = call i64 @llvm.readcyclecounter()
  br label %later
later:
  %mode = call i32 @llvm.get.rounding()
  call void @llvm.set.rounding(i32 %mode)
  %end = call i64 @llvm.readsteadycounter()
  %time = sub i64 %end, %start
  ret i64 %time
}
END
    printf '@lgl.%s\n' readcyclecounter readsteadycounter >expected
    for _ in direct through_dag; do
        sed -n '/^define.* @f(/,/^}/p' out >body
        grep -o '@lgl\.[a-z]*\(counter\|.rounding\)' body | diff expected -
        lacks body i64
        has out 'call i64 @llvm.readcyclecounter()'
        through_dag i686
    done
    cp in.ll counters.ll
    lower riscv64 <counters.ll
    has out 'call void @lgl.set.rounding(ptr %'
    has out 'call void @llvm.set.rounding(i32 %'
    refused avr <counters.ll
    has err 'cannot legalize llvm.readcyclecounter on i64'
}

test_the_code_generators_own_landing_pad_of_a_callbr_is_refused() {
    refused x86-64 <<'END'
define i32 @f() {
  %x = callbr i32 asm "", "=r,!i"() to label %fell [label %jumped]
fell:
  ret i32 %x
jumped:
  %y = call i32 @llvm.callbr.landingpad.i32(i32 %x)
  ret i32 %y
}
END
    has err 'cannot legalize llvm.callbr.landingpad'
}

test_foreign_operations_pass_through_and_survive_dag() {
    lower x86-64 <<'END'
define i64 @f(i32 %x, <4 x float> %v) {
  %p = alloca i64
  call void @llvm.lifetime.start(ptr %p)
  %two = call { i32, i32 } asm sideeffect "# \22$0\22 $1 $3", "=r,=r,0,i,*m"(i32 %x, i1 true, ptr elementtype(i64) %p)
  %r = call <4 x float> @llvm.x86.sse41.round.ps(<4 x float> %v, i32 9)
  store <4 x float> %r, ptr %p
  %sp = call i64 @llvm.read_register(metadata !0)
  ret i64 %sp
}
!0 = !{!"rsp"}
END
    for _ in direct through_dag; do
        has out 'call void @llvm.lifetime.start.p0(ptr %'
        has out '"# \22$0\22 $1 $3", "=r,=r,0,i,*m"(i32 %'
        has out 'i1 true, ptr elementtype(i64) %'
        has out ', i32 9)'
        has out '!{!"rsp"}'
        through_dag x86-64
    done
}

test_bundles_tokens_and_foreign_terminators_stay() {
    lower x86-64 <<'END'
declare void @g(i128)
declare i32 @personality(...)
define i32 @jumps(i32 %x, i128 %w) {
  call void @g(i128 %w) [ "deopt"(i32 %x, i128 7) ]
  callbr void asm "", "r,!i"(i32 %x) to label %next [label %away]
next:
  %y = callbr i32 asm "", "=r,!i"() to label %done [label %away]
away:
  %z = phi i32 [ 1, %0 ], [ %y, %next ]
  ret i32 %z
done:
  ret i32 %y
}
define void @funclets(i128 %w) personality ptr @personality {
  invoke void @g(i128 %w) to label %more unwind label %dispatch
more:
  invoke void @llvm.donothing() to label %done unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %handler] unwind to caller
handler:
  %pad = catchpad within %switch [ptr null]
  call void @g(i128 %w) [ "funclet"(token %pad) ]
  catchret from %pad to label %done
done:
  ret void
}
END
    has out '[ "deopt"(i32 %x, i128 7) ]'
    has out 'callbr void asm'
    has out 'callbr i32 asm'
    has out 'invoke void @llvm.donothing()'
    has out '(i64 %w.0, i64 %w.1) [ "funclet"(token %'
    has out 'catchret from %'
}

test_a_routine_may_share_its_name_with_a_declaration_of_another_type() {
    lower x86-64 <<'END'
declare void @__udivti3(float)
define i128 @f(i128 %x, i128 %y) {
  call void @__udivti3(float 1.0)
  %q = udiv i128 %x, %y
  ret i128 %q
}
END
    has out 'call void @__udivti3(float'
    has out 'call { i64, i64 } @__udivti3(i64 %x.0, i64 %x.1, i64 %y.0, i64 %y.1)'
}

test_functions_stay_in_their_address_space() {
    lower avr <<'END'
define i32 @f(i32 %x) addrspace(1) {
  %y = call addrspace(1) i32 @f(i32 %x)
  ret i32 %y
}
END
    has out '@f(i16 %x.0, i16 %x.1) addrspace(1)'
    lacks out datalayout
}

test_avr_code_may_count_on_its_layout_without_stating_it() {
    lower avr <<'END'
@pointer = global ptr addrspace(1) @f
declare i32 @f()
END
    has out '@f() addrspace(1)'
}

test_a_landing_pad_of_any_shape_gets_registers() {
    lower riscv64 <<'END'
declare void @g()
define void @f() personality ptr @g {
  invoke void @g() to label %done unwind label %pad
pad:
  %state = landingpad i8 cleanup
  resume i8 %state
done:
  ret void
}
END
    has out 'landingpad i64'
    has out 'resume i64'
}

test_a_tail_call_hands_on_the_pointer_for_its_result() {
    lower s390x <<'END'
declare i128 @g(i8)
define i128 @f(i8 %x) {
  %r = musttail call i128 @g(i8 %x)
  ret i128 %r
}
END
    has out 'musttail call void @g(ptr sret([16 x i8]) align 8 %0, i32 %x)'
    exits 0 legalize verify --target=s390x in.ll
}

test_an_address_in_a_narrow_lane_comes_from_a_register() {
    lower s390x-z13 <<'END'
@g = external global i8
define <2 x i8> @f() {
  ret <2 x i8> <i8 1, i8 ptrtoint (ptr @g to i8)>
}
END
    has out 'ptrtoint (ptr @g to i'
    lacks out 'ptrtoint (ptr @g to i8)'
}

test_constants_keep_every_bit() {
    lower x86-64 </dev/null
    cat >in.ll <<'END'
define void @f(ptr %p) {
  store volatile i200 -803469022129495137770981046170581301261101496891396417650687, ptr %p, align 1
  store volatile i1000 -2, ptr %p, align 1
  store volatile i256 1569275433846670190958947355801916604025588861116008628224, ptr %p, align 1
  store volatile float 0x7FF0000020000000, ptr %p, align 1
  store volatile x86_fp80 0xK7FFF8000000000000001, ptr %p, align 1
  store volatile fp128 0xL00000000000000017FFF000000000000, ptr %p, align 1
  store volatile ppc_fp128 0xM3FF00000000000003C00000000000001, ptr %p, align 1
  store volatile <3 x half> <half 0xH7C01, half undef, half 0xH8000>, ptr %p, align 1
  ret void
}
END
    legalize --no-legalize --emit=dag in.ll | legalize --no-legalize --emit=llvm - | grep store | sed 's/, ptr.*//' >out
    grep store in.ll | sed 's/, ptr.*//' | diff - out
}

test_data_becomes_bytes_in_the_order_of_the_layout() {
    lower s390x <<'END'
target datalayout = "E-i16:16"
@mixed = constant { i8, i16, <3 x i5>, ptr } { i8 1, i16 515, <3 x i5> <i5 1, i5 -2, i5 9>, ptr getelementptr (i16, ptr @mixed, i64 1) }
END
    through_dag s390x
    has out '<{ [8 x i8] c"\01\00\02\03\07\C9\00\00", ptr getelementptr (i8, ptr @mixed, i64 2) }>'
}

test_data_without_a_relocation_stops_only_what_needs_it() {
    lower s390x <<'END'
@odd = global i64 xor (i64 ptrtoint (ptr @odd to i64), i64 5)
END
    has out 'xor (i64 ptrtoint'
    exits 1 legalize --target=s390x --emit=dag in.ll
    has err 'in @odd: cannot turn i64 xor'
}

test_a_syntax_error_has_its_place() {
    refused s390x <<'END'
define i32 @f() {
  ret i32 %missing
}
END
    has err 'in.ll:2:11'
    lacks err 'too old'
}

test_old_syntax_is_called_old() {
    refused s390x <<'END'
define i32 @f(i32* %p) {
  %x = load i32* %p
  ret i32 %x
}
END
    has err 'too old for LLVM 22'
}

test_invalid_ir_names_the_function_even_with_debug_information() {
    refused s390x <<'END'
define i32 @backwards() {
  %a = add i32 %b, 1
  %b = add i32 %a, 1
  ret i32 %a
}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
END
    has err 'in @backwards'
    has err 'does not dominate'
}

test_a_type_that_the_graph_cannot_hold_is_refused_with_its_instruction() {
    refused s390x <<'END'
define void @f(ptr %p) {
loop:
  %q = load target("spirv.Event"), ptr %p
  ret void
}
END
    has err 'in @f, block %loop: cannot legalize target("spirv.Event")'
    has err '%q = load'
}

test_a_huge_aggregate_meets_the_node_budget() {
    refused s390x <<'END'
define void @f(ptr %p) {
  store [4000000000 x [4000000000 x i8]] zeroinitializer, ptr %p
  ret void
}
END
    has err 'node budget'
}

test_wide_members_meet_the_node_budget_before_they_are_split() {
    for type in '[200000 x i1048576]' '<65536 x i65536>'; do
        refused s390x <<END
define void @f(ptr %p) {
  %x = load volatile $type, ptr %p, align 1
  ret void
}
END
        has err 'the parts of one value exceed the node budget'
    done
}

test_values_that_meet_the_node_budget_only_together_are_refused_ahead() {
    for type in '[500 x i1048576]' '[4000000 x i8]'; do
        refused s390x <<END
define void @f(ptr %p, ptr %q) {
  %x = load $type, ptr %p
  store $type %x, ptr %q
  ret void
}
END
        has err 'would exceed the node budget'
    done
}

test_every_way_to_hold_huge_aggregates_is_refused_ahead() {
    huge='[1000000 x i32]'
    for line in "%r# = select i1 %c, $huge %x, $huge undef" "%r# = freeze $huge %x" "call void %p($huge %x)" \
        "%r# = call $huge %p()" "%r# = va_arg ptr %p, $huge" "%r# = insertvalue $huge %x, i32 1, #" \
        "%r# = extractvalue [# x [10 x [1000 x i32]]] undef, 0" "ret $huge %x" \
        "br label %b#\nb#: br label %c#\nc#: %r# = phi $huge [ %x, %b# ]"; do
        {
            echo "define $huge @f(ptr %p, i1 %c, $huge %x) {"
            case $line in
            ret*) repeated 200 "br i1 %c, label %a#, label %b#\na#: $line\nb#:" ;;
            *) repeated 200 "$line" ;;
            esac
            echo 'unreachable }'
        } >ways
        refused_ahead <ways
    done
}

test_huge_aggregates_add_up_over_the_module() {
    repeated 100 'declare void @f#([1000000 x i32])' >many
    refused_ahead <many
    repeated 100 'define void @f#(ptr %p) { store [1000000 x i32] zeroinitializer, ptr %p ret void }' >many
    refused_ahead <many
}

test_a_huge_aggregate_that_cannot_be_reached_costs_nothing() {
    lower s390x <<'END'
define void @f(ptr %p) {
  ret void
dead:
  store [4000000000 x i8] zeroinitializer, ptr %p
  ret void
}
END
    lacks out store
}

test_huge_data_is_refused_only_where_it_needs_bytes() {
    lower s390x <<'END'
@zeros = global [3000000000 x i8] zeroinitializer
@llvm.global_ctors = appending global [5000000000 x { i32, ptr, ptr }] zeroinitializer
END
    exits 0 legalize --emit=dag in.ll
    has out 'size 3000000000'
    echo '@g = global { [3000000000 x i8], i8 } { [3000000000 x i8] zeroinitializer, i8 1 }' >sparse
    lower s390x <sparse
    refused_ahead --emit=dag <sparse
    sed 's/3000000000/600000000/g' sparse >smaller
    refused_ahead --emit=dag <smaller
}

test_data_whose_size_wraps_around_is_refused() {
    for member in 'i64 1' 'ptr @g' '[8 x i8] c"12345678"'; do
        half='[9223372036854775808 x i8]'
        refused s390x --emit=dag <<END
@g = global { $half, ${member% *}, $half } { $half undef, $member, $half undef }
END
        has err 'in @g: its size exceeds the limit'
    done
}

test_an_intrinsic_of_very_many_steps_is_refused_ahead() {
    vector='<65536 x i8>'
    for call in "$vector @llvm.matrix.column.major.load(ptr %p, i64 1, i1 false, i32 1, i32 65536)" \
        "<65536 x i1> @llvm.experimental.vector.match($vector %v, $vector %v, <65536 x i1> undef)"; do
        refused_ahead <<END
define void @f(ptr %p, $vector %v) {
  %r = call $call
  ret void
}
END
    done
}

test_a_long_constant_result_is_one_constant() {
    lower s390x <<'END'
define { i32, [30000 x i32], i32 } @f(i32 %x) {
  %r = insertvalue { i32, [30000 x i32], i32 } { i32 0, [30000 x i32] zeroinitializer, i32 7 }, i32 %x, 0
  ret { i32, [30000 x i32], i32 } %r
}
END
    has out '{ i32 poison, [30000 x i32] zeroinitializer, i32 7 }, i32 %x, 0'
}

test_the_text_for_a_result_of_many_parts_is_linear() {
    printf 'include "Target.td"\ndef plain : Target { let Legal = [i32]; }\n' >plain.td
    lower plain.td <<'END'
declare i65536 @g()
define i65536 @f() {
  %r = call i65536 @g()
  ret i65536 %r
}
END
    has out 'call %lgl.parts @g()'
    [ "$(wc -c <out)" -lt $((2048 * 200)) ]
}

test_deep_brackets_meet_the_nesting_limit() {
    { printf '@deep = external global ' && yes '{' | head -n 200000; } >deep
    refused s390x <deep
    has err 'in.ll:1001:1: error: brackets exceed the nesting limit'
}

# nested COUNT LEFT MIDDLE RIGHT
nested() {
    printf %s "$(repeated "$1" "$2")$3$(repeated "$1" "$4")" | tr -d '\n'
}

test_a_literal_type_nests_to_the_limit_wherever_it_stands() {
    for brackets in '{|}' '<{|}>' '[1 x |]'; do
        for place in '@g = external global TYPE' 'define TYPE @f(ptr byval(TYPE) %p) { ret TYPE undef }' \
            'define void @f(ptr %p) { call void %p(TYPE undef) store TYPE zeroinitializer, ptr %p ret void }' \
            '!n = !{!0} !0 = !{TYPE undef}'; do
            type=$(nested 1000 "${brackets%|*}" '<2 x i128>' "${brackets#*|}")
            echo "$place" | sed "s/TYPE/$type/g" >deep
            lower s390x <deep
            echo "$place" | sed "s/TYPE/{$type}/g" >deep
            refused s390x <deep
            has err 'nesting limit of 1000'
        done
    done
}

test_a_constant_expression_nests_to_the_limit() {
    sum=$(nested 999 'sub (i64 #, i64 ' 'ptrtoint (ptr @f to i64)' ')')
    echo "define i64 @f() { ret i64 $sum }" >deep
    lower s390x <deep
    echo "define i64 @f() { ret i64 add (i64 $sum, i64 1) }" >deep
    refused s390x <deep
    has err 'nesting limit of 1000'
}

# chain COUNT LINE: with THIS as the line's number, and NEXT as one more.
chain() {
    seq "$1" | awk -v line="$2" 'BEGIN { sub(/THIS/, "\n", line); sub(/NEXT/, "\n", line); split(line, part, "\n") }
                                 { print part[1] $0 part[2] $0 + 1 part[3] }'
}

# beyond WORDS TEXT: it is refused before LLVM parses it, and so with its place.
beyond() {
    echo "$2" >beyond
    refused s390x <beyond
    grep -q "^in.ll:[0-9]*:[0-9]*: error: .* $1 limit of" err || die "$(head -c 300 err)"
}

test_what_llvm_cannot_afford_meets_its_limit_first() {
    long='<2000000000 x i8>'
    beyond 'integer width' 'declare void @f(i8388609)'
    beyond 'integer width' "@g = global i8 $(printf '1%0400000d' 0)"
    beyond 'integer width' "@g = global i8 u0x$(printf '1%0400000d' 0)"
    beyond lane '@g = external global <4294967297 x i8>'
    beyond lane "define $long @f() { ret $long splat (i8 1) }"
    beyond lane "@g = global $long /* all */ splat (i8 1)"
    beyond lane "%v = type $long @g = global %v splat (i8 1)"
    beyond lane '@g = global i8 extractelement (<u0x77359400 x i8> zeroinitializer, i32 0)'
    beyond lane 'define void @f(<2 x i8> %x) { shufflevector <2 x i8> %x, <2 x i8> %x, <2000000000 x i32> undef }'
    beyond nesting "$(chain 2000 '%tTHIS = type { i8, [1 x %tNEXT] }' | tac)"
}

test_names_comments_and_plain_data_are_beyond_no_limit() {
    lower s390x <<'END'
$i9999999 = comdat any
@i9999999 = global [16 x i8] c"i9999999 <999999", comdat ; i9999999
define void @f(i64 %i9999999) { /* i9999999 */
  br label %a.i9999999
a.i9999999:
  br label %i8888888
i8888888:
  ret void
}
%long = type { <2000000000 x i8> }
@zeros = global <2000000000 x i8> zeroinitializer
@wide = global i2000000 1
END
    has out '@zeros = global <2000000000 x i8> zeroinitializer'
    { echo '%t2001 = type {}' && chain 2000 '%tTHIS = type { %tNEXT* }' | tac; } >pointers
    lower s390x <pointers
}

test_aliases_chain_to_the_nesting_limit() {
    { chain 1000 '@aTHIS = alias i8, ptr @aNEXT' && echo '@a1001 = global i8 0'; } >aliases
    lower s390x <aliases
    echo '@more = alias i8, getelementptr (i8, ptr @a1, i64 1)' >>aliases
    refused s390x <aliases
    has err 'in @more: a chain of aliases exceeds the nesting limit of 1000'
}

test_a_long_chain_of_metadata_works_or_meets_the_stack_limit() {
    needs LLVM
    { echo '!n = !{!1}' && chain 50000 '!THIS = !{!NEXT}' && echo '!50001 = !{}'; } >in.ll
    exits 0 legalize --emit=llvm in.ll
    has out '!50000 = !{}'
    exits 1 prlimit --stack=1000000 legalize --emit=llvm in.ll
    has err 'nests too deeply for the stack limit'
}

test_saved_with_a_byte_order_mark_and_crlf_it_reads_the_same() {
    lower s390x <<'END'
define dso_local i8 @"é \22\5C"(i8 %x) {
  ret i8 %x
}
END
    has out 'dso_local i32 @"\C3\A9 \22\\"'
    mv out expected
    { printf '\357\273\277' && sed 's/$/\r/' in.ll; } >saved
    lower s390x <saved
    diff expected out
}

# contradicts TRIPLE LAYOUT WORDS
contradicts() {
    printf 'target triple = "%s"\ntarget datalayout = "%s"\n' "$1" "$2" | lower riscv32
    legalize --no-legalize in.ll -o in.dag
    for file in in.ll in.dag; do
        exits 1 legalize $file
        has err "$file: the module's data layout is $3, but the target"
    done
}

test_a_layout_must_agree_with_the_target_that_the_triple_selects() {
    needs LLVM
    contradicts x86_64-linux-gnux32 e-m:e-p:32:32-p270:32:32 'little-endian with 32-bit pointers'
    contradicts i686-linux-gnu e-p270:32:32 'little-endian with 64-bit pointers'
    contradicts riscv64 p0:64:64-E 'big-endian with 64-bit pointers'
}

run_tests
