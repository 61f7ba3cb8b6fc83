/* Reads what record.c has logged. A run is a list of moments, and whatever changes has a timeline of [moment, value]
 * pairs. So any moment can be shown at once, in either direction. What only a few nodes or moments are ever asked
 * for stays in the log until then. */

/* How many items are at or before a time. */
function countUntil(items, time, timeOf) {
  let low = 0;
  for (let high = items.length; low < high;) {
    const middle = (low + high) >> 1;
    if (timeOf(items[middle]) <= time) low = middle + 1;
    else high = middle;
  }
  return low;
}

function at(timeline, time) {
  return timeline[countUntil(timeline, time, (change) => change[0]) - 1]?.[1];
}

/* Most lists here stay empty or have one item, and `push` would give each room for many. */
const NONE = Object.freeze([]);

function plus(list, item) {
  if (!list.length) return [item];
  list.push(item);
  return list;
}

function argumentsOf(log, entry, first = 0) {
  const numbers = new Array(log[entry + END] - entry - ARGUMENTS - first);
  for (let i = 0; i < numbers.length; i++) numbers[i] = log[entry + ARGUMENTS + first + i];
  return numbers;
}

/* Of the entries that are linked back from this one. */
function timelineOf(log, last, valueOf) {
  const timeline = [];
  for (let entry = last; entry >= 0; entry = log[entry + PREVIOUS]) timeline.push([log[entry + TIME], valueOf(entry)]);
  return timeline.reverse();
}

/* A `node` entry has its serial, its block, its name, its results with their kinds, its operands, and its text. The two
 * lists start with their lengths. */
const RESULTS = ARGUMENTS + 3;
const operandsAt = (log, entry) => entry + RESULTS + 1 + 2 * log[entry + RESULTS];

class GraphNode {
  constructor(owner, entry) {
    const { log } = owner;
    this.run = owner;
    this.serial = log[entry + ARGUMENTS];
    this.block = strings[log[entry + ARGUMENTS + 1]];
    this.name = strings[log[entry + ARGUMENTS + 2]];
    this.born = owner.now;
    this.lastForm = this.lastState = -1;
    this.users = this.fates = this.sources = NONE;
    this.madeIn = owner.now ? owner.step : null;
    this.takenIn = this.knownForms = null;
    this.isIllegal = false;
  }

  /* Operands that were never logged are left out. */
  get forms() {
    const { log, owners } = this.run;
    return (this.knownForms ??= timelineOf(log, this.lastForm, (entry) => {
      const first = operandsAt(log, entry) + 1,
        end = first + log[first - 1];
      return {
        text: textOf(log.subarray(end, log[entry + END])),
        operands: [...log.subarray(first, end)].filter((serial) => owners[serial]),
      };
    }));
  }

  get states() {
    const { log } = this.run;
    return timelineOf(log, this.lastState, (entry) => strings[log[entry + ARGUMENTS + 1]]);
  }
}

/* The worklist or the pending set, from the latest entry about it. */
function listOf(log, entry) {
  const [size, ...serials] = entry < 0 ? [0] : argumentsOf(log, entry);
  return { size, serials };
}

class Run {
  constructor(log) {
    this.log = log;
    this.nodes = [];
    this.owners = []; /* by a value's serial: its node */
    this.kinds = []; /* and whether it is a chain, glue or illegal */
    this.cells = [];
    this.moments = [];
    this.steps = [{ index: 0, number: 0, first: 0, made: NONE }]; /* as in a trace, only one with a rule is counted */
    this.links = [];
    this.events = { merge: [], lookup: [] };
    this.worklist = this.pendingSet = this.queued = -1;
    this.spent = this.admitted = NONE;
    this.merging = this.violated = this.failed = null;
    for (let entry = 0; entry < log.length; entry = log[entry + END]) {
      log[entry + TIME] = this.now;
      this[strings[log[entry + KIND]]](entry, log[entry + ARGUMENTS], log[entry + ARGUMENTS + 1]);
    }
    for (const node of this.nodes)
      for (let entry = node.lastForm; entry >= 0; entry = log[entry + PREVIOUS]) this.noteUses(node, entry);
  }

  noteUses(user, entry) {
    const list = operandsAt(this.log, entry);
    for (let i = 1; i <= this.log[list]; i++) {
      const used = this.owners[this.log[list + i]];
      if (used && used.users.at(-1) !== user) used.users = plus(used.users, user);
    }
  }

  get now() {
    return this.moments.length;
  }
  get step() {
    return this.steps[this.steps.length - 1];
  }
  nodeOf(serial) {
    return this.owners[serial];
  }

  cellAt(index) {
    return (this.cells[index] ??= { index, parents: NONE, serials: NONE, children: NONE, expunged: Infinity });
  }

  /* `others` are the other values that it is about, such as what the subject became. */
  moment(kind, subject, others) {
    const { now: time, step, worklist, pendingSet: pending } = this;
    const moment = { kind, time, step, worklist, pending, subject, others };
    step.last = time;
    this.events[kind]?.push(moment);
    this.moments.push(moment);
    return moment;
  }

  /* One method for each kind of entry, which gets its first two arguments as well. These are changes of state, which
   * come before their event. */

  node(entry, serial) {
    const { log } = this;
    let node = this.owners[serial];
    if (!node) {
      node = this.owners[serial] = new GraphNode(this, entry);
      this.nodes.push(node);
      if (node.block && node.madeIn) node.madeIn.made = plus(node.madeIn.made, serial);
    }
    for (let i = entry + RESULTS + 1; i < operandsAt(log, entry); i += 2) {
      this.owners[log[i]] = node;
      this.kinds[log[i]] = strings[log[i + 1]];
      node.isIllegal ||= strings[log[i + 1]] === "illegal";
    }
    log[entry + PREVIOUS] = node.lastForm;
    node.lastForm = entry;
  }

  state(entry, serial) {
    this.log[entry + PREVIOUS] = this.owners[serial].lastState;
    this.owners[serial].lastState = entry;
  }

  work(entry) {
    this.worklist = entry;
  }
  pending(entry) {
    this.pendingSet = entry;
  }

  cell(entry, index, parent) {
    const cell = this.cellAt(index),
      above = parent === index ? null : this.cellAt(parent);
    cell.serials = plus(cell.serials, [this.now, this.log[entry + ARGUMENTS + 2]]);
    if (cell.parents.at(-1)?.[1] === above) return;
    cell.parents = plus(cell.parents, [this.now, above]);
    if (above) above.children = plus(above.children, cell);
  }

  /* And these are the events. Small ones are only noted on the next moment. */

  begin() {
    this.moment("begin");
  }
  end() {
    this.moment("end");
  }
  done() {
    this.moment("done", this.step.node.serial).spent = this.spent;
    this.spent = NONE;
  }
  updated(entry, subject, from) {
    this.moment("updated", subject, [from, this.log[entry + ARGUMENTS + 2]]);
  }
  violation(_, subject, name) {
    this.violated = { subject, name: strings[name] };
  }
  failure(_, message) {
    this.failed = Object.assign(this.moment("failure", this.violated?.subject), { message: strings[message] });
  }

  take(entry, subject) {
    const kind = strings[this.log[entry + KIND]],
      isLegal = kind === "pass",
      node = this.nodeOf(subject);
    const number = this.step.number + (isLegal ? 0 : 1);
    node.takenIn = { index: this.steps.length, number, first: this.now, last: 0, node, made: NONE, isLegal, rule: "" };
    this.steps.push(node.takenIn);
    if (this.admitted.length)
      Object.assign(this.moment("admit", subject), { admitted: this.admitted, worklist: this.queued });
    this.admitted = NONE;
    this.moment(kind, subject);
  }

  pass(entry, subject) {
    this.take(entry, subject);
  }

  rule(_, name) {
    this.step.rule = strings[name];
    this.moment("rule", this.step.node.serial, this.step.made.slice());
  }

  fate(kind, subject, others) {
    const moment = this.moment(kind, subject, others);
    const node = this.nodeOf(subject);
    node.fates = plus(node.fates, moment);
    for (const serial of others) {
      const other = this.nodeOf(serial);
      if (other && other.sources.at(-1) !== moment) other.sources = plus(other.sources, moment);
    }
    return moment;
  }

  parts(entry, subject) {
    this.fate("parts", subject, argumentsOf(this.log, entry, 1));
  }
  replace(_, subject, to) {
    this.fate("replace", subject, [to]);
  }
  merge(_, subject, to) {
    this.merging = Object.assign(this.fate("merge", subject, [to]), { expunged: [] });
  }

  link(_, index) {
    this.links.push({ time: this.now, cell: this.cells[index] });
  }

  /* The path is shown once more as it was. */
  compress(entry, index) {
    const cell = this.cells[index];
    const [[, former], [, root]] = cell.parents.slice(-2);
    cell.parents.at(-1)[0]++;
    this.link(entry, index);
    for (const kind of ["lookup", "compress"]) Object.assign(this.moment(kind), { cell, former, root });
  }

  expunge(_, serial, index) {
    this.cells[index].expunged = this.now;
    this.merging?.expunged.push(serial);
  }

  analysed(_, subject) {
    this.moment("analysed", subject);
  }

  admit(_, subject) {
    this.admitted = plus(this.admitted, subject);
    this.queued = this.worklist;
  }

  deleted(_, subject) {
    if (this.merging) this.moment("merged", subject, this.merging.others).expunged = this.merging.expunged;
    else this.spent = plus(this.spent, subject);
    this.merging = null;
  }
}
