; For debug-info.sh: unusual debug records, each with the debug values that it gives on riscv32.
@global = external global i32

define i32 @f(i32 %x, i32 %y, { i32, i32 } %pair, i1 %c) !dbg !3 {
  #dbg_value(!DIArgList(i32 %x, i32 %y), !4, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_stack_value, DW_OP_LLVM_fragment, 32, 32), !6) ; gives ptr undef !DIExpression(DW_OP_LLVM_fragment, 32, 32)
  #dbg_value(!DIArgList(), !4, !DIExpression(DW_OP_constu, 1, DW_OP_stack_value), !6) ; gives ptr undef
  #dbg_value(!{}, !4, !DIExpression(), !6) ; gives ptr undef
  #dbg_value(<vscale x 2 x i32> zeroinitializer, !4, !DIExpression(), !6) ; gives ptr undef
  #dbg_value(i64 ptrtoint (ptr @global to i64), !4, !DIExpression(), !6) ; gives ptr undef
  #dbg_value(ptr @global, !4, !DIExpression(DW_OP_deref), !6) ; gives @global !DIExpression(DW_OP_deref)
  #dbg_value({ i32, i32 } %pair, !4, !DIExpression(), !6) ; gives ptr undef|%2 !DIExpression(DW_OP_LLVM_fragment, 0, 32)|%3 !DIExpression(DW_OP_LLVM_fragment, 32, 32)
  #dbg_value(i32 %later, !4, !DIExpression(), !6) ; gives ptr undef
  %first = insertvalue { i32, i32 } %pair, i32 %x, 0
  #dbg_value({ i32, i32 } %first, !4, !DIExpression(), !6) ; gives ptr undef|%0 !DIExpression(DW_OP_LLVM_fragment, 0, 32)|%3 !DIExpression(DW_OP_LLVM_fragment, 32, 32)
  %second = insertvalue { i32, i32 } %first, i32 %y, 1
  br label %next

next:
  %later = add i32 %x, %y
  ret i32 %later
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "records.c", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, type: !7, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DILocalVariable(name: "v", scope: !3, type: !5)
!5 = !DIBasicType(name: "wide", size: 64, encoding: DW_ATE_unsigned)
!6 = !DILocation(line: 1, scope: !3)
!7 = !DISubroutineType(types: !{})
