/* Decodes what log.c has written into one array of numbers. An entry is a place in it, and has these fields. The
 * reader has the room at TIME and PREVIOUS for its own use. */

const KIND = 0,
  END = 1,
  TIME = 2,
  PREVIOUS = 3,
  ARGUMENTS = 4;

const strings = JSON.parse(document.getElementById("strings").textContent);

function decode(digits) {
  const DIGIT_BITS = 5,
    MORE_DIGITS = 1 << DIGIT_BITS,
    FIRST_DIGIT = "?".charCodeAt(0);
  const log = new Int32Array(2 * digits.length),
    lastArguments = new Map();
  let read = 0,
    end = 0;
  const number = () => {
    for (let sum = 0, shift = 0; ; shift += DIGIT_BITS) {
      const digit = digits.charCodeAt(read++) - FIRST_DIGIT;
      sum |= (digit & (MORE_DIGITS - 1)) << shift;
      if (!(digit >= MORE_DIGITS)) return sum;
    }
  };
  while (read < digits.length) {
    const kind = (log[end + KIND] = number()),
      count = number();
    const last = lastArguments.get(kind) ?? lastArguments.set(kind, []).get(kind);
    for (let i = 0; i < count; i++) {
      const signed = number();
      if (i === last.length) last.push(0);
      log[end + ARGUMENTS + i] = last[i] += (signed >>> 1) ^ -(signed & 1);
    }
    end = log[end + END] = end + ARGUMENTS + count;
  }
  return log.subarray(0, end);
}

/* The other way from log_text_and_serials. */
function textOf([pattern, ...serials]) {
  let next = 0;
  return strings[pattern].replace(/%1/g, () => `%${serials[next++]}`);
}
