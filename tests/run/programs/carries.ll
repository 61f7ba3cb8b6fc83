; Five 16-bit limbs: a pair that starts a run, a pair within it, and one left over.
define void @add_and_subtract(ptr %first) {
  %second = getelementptr i8, ptr %first, i16 16
  %x = load i80, ptr %first, align 1
  %y = load i80, ptr %second, align 1
  %sum = add i80 %x, %y
  %difference = sub i80 %y, %x
  store i80 %sum, ptr %first, align 1
  store i80 %difference, ptr %second, align 1
  ret void
}
