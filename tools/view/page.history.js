/* Reads what record.c has logged. A run is a list of moments, and whatever changes has a timeline of [moment, value]
 * pairs. So any moment can be shown at once, in either direction. */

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

class Run {
  constructor(log) {
    this.nodes = [];
    this.owners = []; /* by a value's serial: its node */
    this.kinds = []; /* and whether it is a chain, glue or illegal */
    this.cells = [];
    this.moments = [];
    this.steps = [{ index: 0, number: 0, first: 0, made: [] }]; /* as in a trace, only one with a rule is counted */
    this.links = [];
    this.events = { merge: [], lookup: [] };
    this.worklist = this.pendingSet = { size: 0, serials: [] };
    this.spent = [];
    this.admitted = [];
    for (const entry of log) this[entry[0]](entry);
    for (const node of this.nodes) node.forms.forEach((form) => this.noteUses(node, form[1]));
  }

  /* An operand that was not yet analysed has no serial that lasts. */
  noteUses(user, form) {
    if (!form.operands.every((serial) => this.owners[serial]))
      form.operands = form.operands.filter((serial) => this.owners[serial]);
    for (const serial of form.operands) {
      const used = this.owners[serial];
      if (used.users.at(-1) !== user) used.users = plus(used.users, user);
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
    return (this.cells[index] ??= { index, parents: [], serials: [], children: new Set(), expunged: Infinity });
  }

  moment(kind, fields) {
    const moment = {
      kind,
      time: this.now,
      step: this.step,
      worklist: this.worklist,
      pending: this.pendingSet,
      ...fields,
    };
    this.step.last = this.now;
    this.events[kind]?.push(moment);
    this.moments.push(moment);
    return moment;
  }

  /* One method for each kind of entry in the log. These are changes of state, which come before their event. */

  node(entry) {
    const serial = entry[1],
      firstOperand = 6 + 2 * entry[5];
    let node = this.owners[serial];
    if (!node) {
      node = this.owners[serial] = {
        serial,
        block: entry[3],
        name: entry[4],
        born: this.now,
        forms: NONE,
        states: NONE,
        users: NONE,
        fates: NONE,
        sources: NONE,
        madeIn: this.now ? this.step : null,
        takenIn: null,
        isIllegal: false,
      };
      this.nodes.push(node);
      if (node.block) node.madeIn?.made.push(node);
    }
    for (let i = 6; i < firstOperand; i += 2) {
      this.owners[entry[i]] = node;
      this.kinds[entry[i]] = entry[i + 1];
      node.isIllegal ||= entry[i + 1] === "illegal";
    }
    node.forms = plus(node.forms, [this.now, { text: entry[2], operands: entry.slice(firstOperand) }]);
  }

  state(entry) {
    const node = this.owners[entry[1]];
    node.states = plus(node.states, [this.now, entry[2]]);
  }

  work([, size, ...serials]) {
    this.worklist = { size, serials };
  }
  pending([, size, ...serials]) {
    this.pendingSet = { size, serials };
  }

  cell([, index, parent, serial]) {
    const cell = this.cellAt(index),
      above = parent === index ? null : this.cellAt(parent);
    if (!cell.parents.length || at(cell.parents, this.now) !== above) cell.parents.push([this.now, above]);
    cell.serials.push([this.now, serial]);
    above?.children.add(cell);
  }

  /* And these are the events. Small ones are only noted on the next moment. */

  begin() {
    this.moment("begin");
  }
  end() {
    this.moment("end");
  }
  done() {
    this.moment("done", { subject: this.step.node.serial, spent: this.spent.splice(0) });
  }
  updated([, subject, from, to]) {
    this.moment("updated", { subject, from, to });
  }
  violation([, subject, name]) {
    this.violated = { subject, name };
  }
  failure([, message]) {
    this.failed = this.moment("failure", { message, ...this.violated });
  }

  take([kind, subject]) {
    const number = this.step.number + (kind === "take" ? 1 : 0),
      node = this.nodeOf(subject);
    node.takenIn = { index: this.steps.length, number, first: this.now, node, made: [], isLegal: kind === "pass" };
    this.steps.push(node.takenIn);
    if (this.admitted.length)
      this.moment("admit", { subject, admitted: this.admitted.splice(0), worklist: this.queued });
    this.moment(kind, { subject });
  }

  pass(entry) {
    this.take(entry);
  }

  rule([, name]) {
    this.step.rule = name;
    this.moment("rule", { subject: this.step.node.serial, made: this.step.made.map((node) => node.serial) });
  }

  fate(kind, subject, others) {
    const moment = this.moment(kind, { subject, others });
    const node = this.nodeOf(subject);
    node.fates = plus(node.fates, moment);
    for (const other of others.map((serial) => this.nodeOf(serial)))
      if (other && other.sources.at(-1) !== moment) other.sources = plus(other.sources, moment);
    return moment;
  }

  parts([, subject, ...parts]) {
    this.fate("parts", subject, parts);
  }
  replace([, subject, to]) {
    this.fate("replace", subject, [to]);
  }
  merge([, subject, to]) {
    this.merging = Object.assign(this.fate("merge", subject, [to]), { expunged: [] });
  }

  link([, index]) {
    this.links.push({ time: this.now, cell: this.cells[index] });
  }

  /* The path is shown once more as it was. */
  compress(entry) {
    const cell = this.cells[entry[1]];
    const [[, former], [, root]] = cell.parents.slice(-2);
    cell.parents.at(-1)[0]++;
    this.link(entry);
    this.moment("lookup", { cell, former, root });
    this.moment("compress", { cell, former, root });
  }

  expunge([, serial, index]) {
    this.cells[index].expunged = this.now;
    this.merging?.expunged.push(serial);
  }

  analysed([, subject]) {
    this.moment("analysed", { subject });
  }

  admit([, subject]) {
    this.admitted.push(subject);
    this.queued = this.worklist;
  }

  deleted([, subject]) {
    if (this.merging) this.moment("merged", { subject, others: this.merging.others, expunged: this.merging.expunged });
    else this.spent.push(subject);
    this.merging = null;
  }
}
