# Writes a program that is beyond every short form: a frame of megabytes, a table of thousands of cases with branches
# across them, and a call with thousands of parameters and results. It exits with 0 if each gives the right answer.
BEGIN {
    cases = 6000
    lanes = 3000
    vector = "<" lanes " x i64>"
    print "target triple = \"s390x-unknown-linux-gnu\""

    print "define i64 @choose(i64 %x) {\nentry:\n  switch i64 %x, label %done ["
    for (i = 0; i < cases; i++)
        printf "    i64 %d, label %%dense%d\n", 2 * i - 100, i
    for (i = 1; i <= 50; i++)
        printf "    i64 %d0000000000, label %%sparse%d\n", i, i
    print "  ]"
    for (i = 0; i < cases; i++)
        printf "dense%d:\n  br label %%done\n", i
    for (i = 1; i <= 50; i++)
        printf "sparse%d:\n  br label %%done\n", i
    printf "done:\n  %%result = phi i64 [ -1, %%entry ]"
    for (i = 0; i < cases; i++)
        printf ", [ %d, %%dense%d ]", i, i
    for (i = 1; i <= 50; i++)
        printf ", [ %d, %%sparse%d ]", -i - 1, i
    print "\n  ret i64 %result\n}"

    printf "@numbers = global %s <i64 0", vector
    for (i = 1; i < lanes; i++)
        printf ", i64 %d", i
    print ">"
    print "define " vector " @square(" vector " %x, ptr byval([600000 x i8]) %ballast, float %y) {"
    print "  %square = mul " vector " %x, %x\n  %last = fptosi float %y to i64"
    print "  %result = insertelement " vector " %square, i64 %last, i32 0\n  ret " vector " %result\n}"

    # The copy of the ballast lies below the spilled values, and puts them all out of reach.
    print "define signext i32 @main() {\n  %ballast = alloca [2000000 x i8]\n  %far = alloca double"
    print "  store volatile double 3.0, ptr %far\n  %numbers = load " vector ", ptr @numbers, align 8"
    print "  %squares = call " vector " @square(" vector " %numbers, ptr byval([600000 x i8]) %ballast, float 9.0)"
    print "  %differences = sub " vector " %squares, %numbers"
    print "  %sum = call i64 @llvm.vector.reduce.add(" vector " %differences)"
    print "  %three = load double, ptr %far\n  %float = sitofp i64 %sum to double\n  %scaled = fmul double %float, %three"
    printf "  %%ok0 = fcmp oeq double %%scaled, %.1f\n", (lanes - 2) * (lanes - 1) * lanes + 27
    count = split("-100 0 -99 -1 -102 -1 11898 5999 11900 -1 4000 2050 10000000000 -2 370000000000 -38 370000000001 -1", pairs)
    for (i = 1; i <= count / 2; i++) {
        printf "  %%got%d = call i64 @choose(i64 %s)\n", i, pairs[2 * i - 1]
        printf "  %%same%d = icmp eq i64 %%got%d, %s\n", i, i, pairs[2 * i]
        printf "  %%ok%d = and i1 %%ok%d, %%same%d\n", i, i - 1, i
    }
    printf "  %%status = select i1 %%ok%d, i32 0, i32 1\n  ret i32 %%status\n}\n", count / 2
}
