#!/bin/sh
# Walks LLVM's generic intrinsics, as intrinsics.txt lists them.
# shellcheck source=tests/run/machines.sh
. "${srcdir:?}/tests/run/machines.sh"

list=$srcdir/tests/run/intrinsics.txt

# module_of OUTCOME: a function for each intrinsic that has it, under the intrinsic's name.
module_of() {
    awk -v outcome="$1" -F ' [|] ' '
        /^[a-z]/ { call = $1 == outcome ? $2 : "" }
        /^ / && call != "" {
            for (n = split($0, names, " "); n; n--) {
                line = call
                sub(/ \([^()]*\.\.\.\)/, "<<&>>", line)
                place = index(line, ">>(") ? index(line, ">>(") + 1 : index(line, "(") - 1
                line = substr(line, 1, place) " @llvm." names[n] substr(line, place + 1)
                gsub(/<<|>>/, "", line)
                printf "define void @\"%s\"(I %%i, H %%h, M %%m, P %%q, ptr %%p, half %%g, i48 %%w, i32 %%n, i16 %%s, i1 %%c)", names[n]
                print (call ~ /^token/ ? " gc \"statepoint-example\" {" : " {")
                if (call ~ /^(void|token)/)
                    print "  call " line
                else if (call ~ /\.\.\./)
                    print "  %r = call " line
                else
                    print "  %r = call " line "\n  store " substr(call, 1, index(call, "(") - 1) " %r, ptr %p"
                print "  ret void\n}"
            }
        }' "$list" | sed -e 's/\<ON\>/M %m, i32 %n/; s/ROUND/metadata !"round.dynamic"/; s/EXCEPT/metadata !"fpexcept.strict"/' \
        -e 's/\<I\>/<3 x i7>/g; s/\<H\>/<3 x half>/g; s/\<M\>/<3 x i1>/g; s/\<P\>/<3 x ptr>/g'
}

has_only_legal_types() {
    ! sed '/^source_filename/d; / = alloca /d; s/@[^(]*//' code.ll | grep -E '<[0-9]+ x |\<(half|i7|i9|i48|i256)\>' || die 'illegal types are left'
}

test_the_list_has_each_one_once() {
    needs LLVM
    sed -n 's,.*// llvm\.\([^ ]*\) .*,\1,p' "$(llvm-config-22 --includedir)/llvm/IR/IntrinsicEnums.inc" | sort >all
    grep '^ ' "$list" | tr -s ' ' '\n' | grep . | sort | diff all -
}

test_those_that_compute_become_plain_operations() {
    module_of legalized >all.ll
    lower_input riscv64 <all.ll
    has_only_legal_types
    [ "$(grep -c '^define void' all.ll)" -gt 250 ]
}

test_those_about_the_machine_move_to_helpers() {
    module_of wrapped >all.ll
    lower_input riscv64 <all.ll
    lacks code.ll @llvm.
    [ "$(grep -c 'call .*@lgl\.' code.ll)" -eq "$(grep -c ^define all.ll)" ]
}

test_those_that_are_refused_say_why() {
    needs LLVM
    reason='no one register holds'
    module_of "refused: $reason" >in.ll
    exits 1 legalize --target=riscv64 --emit=llvm --keep-going in.ll
    [ "$(grep -c "cannot legalize llvm.*$reason" err)" -eq "$(grep -c '^refused' "$list")" ]
}

run_tests
