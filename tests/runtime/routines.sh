#!/bin/sh
# Generated routines, compiled and run on this machine for targets that have no runtime, against MPFR, GMP and libc.
# LEGALIZE_THOROUGH=N gives every float kernel N cases on every target.
# shellcheck source=tests/run/command-harness.sh
. "${srcdir:?}/tests/run/command-harness.sh"

BINARY_FORMATS='half bfloat float double x86_fp80 fp128'

# machine TYPE OPERATION...: writes machine.td, which has one integer type and little else.
machine() {
    needs LLVM
    [ "$(uname -m)" = x86_64 ] || exit "$SKIPPED"
    type=$1
    shift
    cat >machine.td <<END
include "Target.td"
def machine : Target {
  let Legal = [$type];
  let PointerBits = 64;
  let Has = [Ops<["add"$(for operation; do printf ', "%s"' "$operation"; done)]>];
  let LacksMemoryRoutines = true;
  ${fields:-}
}
END
}

legalize_kernels() {
    legalize --target=machine.td --emit=llvm kernels.dag -o kernels.ll
    ! grep '^declare' kernels.ll | grep -v '@llvm\.' || die "it needs a runtime"
}

# link_with DRIVER
link_with() {
    clang-22 -w -fPIE -c kernels.ll
    ${CC:-cc} -O1 -I"$srcdir" -rdynamic "$srcdir/tests/runtime/$1.c" kernels.o -lmpfr -lgmp -ldl -o driver
}

# Floats

list_arithmetic() {
    for operation in fadd fsub fmul fdiv frem fma sqrt floor ceil ftrunc round rint ldexp frexp minimum maximumnum; do
        echo "$operation $1 $1"
    done
    echo "order $1 i8"
}

width_of() {
    case $1 in
    half | bfloat) echo 16 ;;
    float) echo 32 ;;
    double) echo 64 ;;
    x86_fp80) echo 80 ;;
    *) echo 128 ;;
    esac
}

# list_conversions FROM TO...
list_conversions() {
    from=$1
    shift
    for to; do
        case $to in
        i*) printf '%s\n' "fptosi $from $to" "fptoui $from $to" "sitofp $to $from" "uitofp $to $from" && continue ;;
        esac
        [ "$(width_of "$from")" -ge "$(width_of "$to")" ] || echo "fpext $from $to"
        [ "$(width_of "$from")" -le "$(width_of "$to")" ] || printf "%s $from $to\\n" fptrunc zero up down
    done
}

# float_body OPERATION FROM TO
float_body() {
    case $1 in
    fma) echo "%r = fma %a, %b, %c : $3" ;;
    fadd | fsub | fmul | fdiv | frem | minimum | maximumnum) echo "%r = $1 %a, %b : $3" ;;
    ldexp) printf '%s\n' '%n = load %second align 1 : i32' "%r = ldexp %a, %n : $3" ;;
    frexp) echo "%r, %n = frexp %a : $3, i32" ;;
    zero) echo "%r = fptrunc_round %a mode 0 : $3" ;;
    up) echo "%r = fptrunc_round %a mode 2 : $3" ;;
    down) echo "%r = fptrunc_round %a mode 3 : $3" ;;
    order)
        printf '%%%s = fcmp %s %%a, %%b : i8\n' lt olt le ole no uno
        printf '%s : i8\n' '%x = shl %le, 1' '%y = shl %no, 2' '%z = or %x, %y' '%r = or %z, %lt'
        ;;
    *) echo "%r = $1 %a : $3" ;;
    esac
}

# floats_agree CASES: for the kernels that the file `list` names.
floats_agree() {
    echo 'dag 1' >kernels.dag
    while read -r operation from to; do
        echo "function @${operation}_${from}_$to(%in: ptr, %out: ptr) {"
        printf '%s = ptradd %%in, i64 %s : ptr\n' %second 48 %third 96
        printf "%s = load %s align 1 : $from\\n" %a %in %b %second %c %third
        float_body "$operation" "$from" "$to"
        printf '%s\n' 'store %out, %r align 1' ret '}'
    done <list >>kernels.dag
    legalize_kernels
    link_with floats
    ./driver "$1" <list
}

# formats_agree FORMAT...
formats_agree() {
    # shellcheck disable=SC2086 # a list of words
    [ -z "${LEGALIZE_THOROUGH:-}" ] || set -- $BINARY_FORMATS ppc_fp128
    for format; do
        list_arithmetic "$format"
        # shellcheck disable=SC2086
        list_conversions "$format" $BINARY_FORMATS ppc_fp128 i24 i64 i328
    done >list
    floats_agree "${LEGALIZE_THOROUGH:-1000}"
}

test_half_and_bfloat_are_right_for_every_first_operand() {
    machine i32 mul udiv select
    for format in half bfloat; do
        list_arithmetic $format
        printf '%s\n' "fpext $format float" "fptosi $format i32" "sitofp i16 $format"
    done >list
    floats_agree 65536
}

test_floats_on_64_bits_with_a_divide() {
    machine i64 mul udiv select
    formats_agree float double x86_fp80 fp128 ppc_fp128
}

test_floats_on_32_bits_with_a_divide() {
    machine i32 mul umulh udiv select
    formats_agree double
}

test_floats_on_16_bits_with_a_multiply() {
    machine i16 mul select
    formats_agree half
}

test_floats_on_8_bits_alone() {
    machine i8
    formats_agree bfloat
}

# Division

# division_agrees TYPE ADDS_BACK: the second is whether the routine has that step.
division_agrees() {
    echo 'dag 1' >kernels.dag
    for sign in u s; do
        cat <<END
function @${sign}div_$1_$1(%in: ptr, %out: ptr) {
  %second = ptradd %in, i64 128 : ptr
  %rest = ptradd %out, i64 128 : ptr
  %x = load %in align 1 : $1
  %y = load %second align 1 : $1
  %q = ${sign}div %x, %y : $1
  store %out, %q align 1
  %r = ${sign}rem %x, %y : $1
  store %rest, %r align 1
  ret
}
END
    done >>kernels.dag
    legalize_kernels
    calls=$(sed -n '/^define.*@[us]div_/,/^}/p' kernels.ll | grep -c 'call .*@lgl\..divrem')
    [ "$calls" -eq 2 ] || die "a quotient and a remainder do not share a division"
    sed -i 's/^add_back:.*/&\n  call void @count_add_back()/; $a declare void @count_add_back()' kernels.ll
    link_with division
    for operation in udiv sdiv; do
        add_backs=$(./driver $operation "$1")
        ! $2 || [ "$add_backs" -gt 0 ] || die "$operation never added back"
    done
}

test_division_by_a_reciprocal_from_a_divide() {
    machine i64 mul udiv select
    division_agrees i328 true
}

test_division_by_a_reciprocal_from_a_loop() {
    machine i8 mul
    division_agrees i64 true
}

test_division_by_the_machines_own_instruction() {
    # shellcheck disable=SC2016 # $3 is the instruction's operand
    fields='let Extras = [Ops<["udiv_wide"]>];
  let Spellings = [["udiv_wide", "i64", "divq $3", "={ax},{dx},{ax},r,~{dx},~{flags}"]];'
    machine i64 mul
    division_agrees i1024 true
    has kernels.ll divq
}

test_division_with_no_multiply() {
    machine i32
    division_agrees i32 false
    division_agrees i96 false
    lacks kernels.ll add_back:
}

# Memory

test_copies_and_fills_match_the_c_library() {
    machine i32
    echo 'dag 1' >kernels.dag
    for align in 1 4; do
        for size in %size 'i64 8'; do
            for operation in memcpy memmove memset; do
                from=%from source="source_align $align"
                [ $operation != memset ] || from=%byte source=
                echo "function @${operation}_${align}_${size##*[% ]}(%in: ptr, %to: ptr) {"
                printf '%s = ptradd %%in, i64 %s : ptr\n' %second 8 %third 16
                printf '%s\n' '%from = load %in : ptr' '%size = load %second : i64' '%byte = load %third : i8'
                printf '%s\n' "$operation %to, $from, $size align $align $source" ret '}'
            done
        done
    done >>kernels.dag
    legalize_kernels
    lacks kernels.ll @llvm.mem
    link_with bulk
    ./driver
}

run_tests
