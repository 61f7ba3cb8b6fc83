; Exceptions through frames whose calls and phis hold illegal types: a catch by type, a cleanup, and a resume.
@_ZTIi = external constant ptr
@_ZTIl = external constant ptr
@format = private constant [15 x i8] c"%llx %llx %ld\0A\00"
@cleanups = internal global i16 0

declare ptr @__cxa_allocate_exception(i64)
declare void @__cxa_throw(ptr, ptr, ptr)
declare ptr @__cxa_begin_catch(ptr)
declare void @__cxa_end_catch()
declare i32 @__gxx_personality_v0(...)
declare i32 @printf(ptr, ...)

define i128 @triple_unless_odd(i128 %x) noinline {
  %odd = trunc i128 %x to i1
  br i1 %odd, label %throw, label %done
throw:
  %exception = call ptr @__cxa_allocate_exception(i64 4)
  store i32 77, ptr %exception
  call void @__cxa_throw(ptr %exception, ptr @_ZTIi, ptr null)
  unreachable
done:
  %product = mul i128 %x, 3
  ret i128 %product
}

define i128 @with_cleanup(i128 %x, i16 %weight) noinline personality ptr @__gxx_personality_v0 {
entry:
  %first = invoke i128 @triple_unless_odd(i128 %x) to label %again unwind label %cleanup
again:
  %half = lshr i128 %first, 1
  %second = invoke i128 @triple_unless_odd(i128 %half) to label %done unwind label %cleanup
done:
  ret i128 %second
cleanup:
  %amount = phi i16 [ 1, %entry ], [ %weight, %again ]
  %state = landingpad { ptr, i32 } cleanup
  %old = load i16, ptr @cleanups
  %new = add i16 %old, %amount
  store i16 %new, ptr @cleanups
  resume { ptr, i32 } %state
}

define i32 @main() personality ptr @__gxx_personality_v0 {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %show ]
  %wide = zext i8 %i to i128
  %x = mul i128 %wide, 36893488147419103233
  %negated = sub i128 0, %x
  %result = invoke i128 @with_cleanup(i128 %x, i16 -300) to label %show unwind label %pad
pad:
  %state = landingpad { ptr, i32 } catch ptr @_ZTIl catch ptr @_ZTIi
  %selector = extractvalue { ptr, i32 } %state, 1
  %wanted = call i32 @llvm.eh.typeid.for.p0(ptr @_ZTIi)
  %is_int = icmp eq i32 %selector, %wanted
  br i1 %is_int, label %catch, label %other
other:
  resume { ptr, i32 } %state
catch:
  %exception = extractvalue { ptr, i32 } %state, 0
  %object = call ptr @__cxa_begin_catch(ptr %exception)
  call void @__cxa_end_catch()
  br label %show
show:
  %shown = phi i128 [ %result, %loop ], [ %negated, %catch ]
  %top = lshr i128 %shown, 64
  %high = trunc i128 %top to i64
  %low = trunc i128 %shown to i64
  %count = load i16, ptr @cleanups
  %long = sext i16 %count to i64
  call i32 (ptr, ...) @printf(ptr @format, i64 %high, i64 %low, i64 %long)
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, 9
  br i1 %more, label %loop, label %exit
exit:
  ret i32 0
}
