/* The page's controls and panels. The page.*.js files are one script with this one. Text from the input only ever
 * becomes text nodes. */

/* What is on show. */

const MOST_CHIPS = 16,
  MOST_ROWS = 6;

const byId = (id) => document.getElementById(id);
const logs = [...document.querySelectorAll("script.run")];
let run,
  time = 0,
  selected = null,
  layout = null;

const stateOf = (node, when = time) => at(node.states, when);
const formOf = (node, when = time) => at(node.forms, Math.max(when, node.born));
const isLeaf = (node) => !node.block;
const isHub = (node) => / = (entry|params) /.test(node.forms[0][1].text);

/* Small pieces of the page. */

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.flat(Infinity));
  return made;
}

function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

const fill = (id, ...children) => byId(id).replaceChildren(...children.flat(Infinity));
const none = (words) => element("span", { className: "none" }, words);
const cut = (text, length) => (text.length > length ? `${text.slice(0, length - 1)}…` : text);
const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const link = (words, when) => element("button", { className: "link", onclick: () => show(when) }, words);

/* A constant is shown as itself. */
function chip(serial) {
  const node = run.nodeOf(serial);
  if (!node) return `%${serial}`;
  const { text } = formOf(node);
  const label = isLeaf(node) ? cut(text.replace(/^.*? = (const )?| : .*/g, ""), 14) : `%${serial}`;
  return element(
    "button",
    { className: `chip ${stateOf(node) ?? "new"}`, title: text, onclick: () => select(node) },
    label,
  );
}

function chips(serials, count = serials.length) {
  return [serials.slice(0, MOST_CHIPS).map(chip), count > MOST_CHIPS ? ` and ${count - MOST_CHIPS} more` : ""];
}

function listChips(entry) {
  const { size, serials } = listOf(run.log, entry);
  return size ? chips(serials, size) : none("empty");
}

/* Keeps an SVG group's children in step with a list, so that those which stay can glide to their new places. */
function reconcile(id, items, make, update) {
  const group = byId(id);
  const old = new Map([...group.children].map((child) => [child.dataset.key, child]));
  for (const item of items) {
    const child = old.get(item.key) ?? group.appendChild(make(item));
    child.dataset.key = item.key;
    old.delete(item.key);
    update(child, item);
  }
  for (const child of old.values()) child.remove();
}

function drawPaths(id, paths) {
  reconcile(
    id,
    [...new Map(paths.map((path) => [path.key, path])).values()],
    () => shape("path", {}),
    (path, item) => {
      const [x1, y1, x2, y2] = item.ends,
        bend = Math.min(40, Math.max(12, Math.abs(y2 - y1) / 2));
      path.setAttribute("d", `M${x1} ${y1}C${x1} ${y1 + bend} ${x2} ${y2 - bend} ${x2} ${y2}`);
      path.setAttribute("class", item.className);
    },
  );
}

function drawBoxes(id, boxes, size) {
  const make = (item) =>
    shape(
      "g",
      {},
      shape("title", {}),
      shape("rect", { width: size.width, height: size.height }),
      ...item.lines.map((_, i) => shape("text", { x: 5, y: 14 + 15 * i })),
    );
  reconcile(id, boxes, make, (box, item) => {
    box.setAttribute("class", `box ${item.classes.filter(Boolean).join(" ")}`);
    box.style.transform = `translate(${item.x}px, ${item.y}px)`;
    box.onclick = () => select(item.node);
    box.firstChild.textContent = item.title;
    item.lines.forEach((line, i) => {
      box.children[2 + i].textContent = line;
    });
  });
}

/* The story. */

const cellName = (cell) => chip(at(cell.serials, time));

const captions = {
  begin: () => "The run begins, and every node is New. Press → for the next event, or ↓ for the next step.",
  admit: (m) => ["The worklist was empty, so more of the input is admitted: ", chips(m.admitted), "."],
  take: (m) => [chip(m.subject), " is Ready, since its operands are Processed. It comes off the worklist."],
  pass: (m) => [captions.take(m), " It is legal, and needs no rule."],
  rule: (m) => [
    "The rule ",
    element("b", {}, m.step.rule),
    " fires, and makes ",
    m.others.length ? chips(m.others) : "no new node",
    ".",
  ],
  parts: (m) => ["The parts of ", chip(m.subject), " are recorded, for its users to read: ", chips(m.others), "."],
  replace: (m) => [chip(m.subject), " is replaced by ", chips(m.others), ". ReplacedValues notes it, and RAUW begins."],
  updated: (m) => [
    "RAUW changes an operand of ",
    chip(m.subject),
    " from ",
    chip(m.others[0]),
    " to ",
    chip(m.others[1]),
    stateOf(run.nodeOf(m.subject)) === "pending" ? ". It is New again, so it is in the pending set." : ".",
  ],
  merge: (m) => [chip(m.subject), " now equals ", chips(m.others), ", so CSE merges them."],
  merged: (m) => [
    chip(m.subject),
    " is deleted, and ",
    chips(m.others),
    " has its users. ",
    m.expunged.length
      ? [
          "The listener expunges ",
          chips(m.expunged),
          ": its cell now leads to the twin, and its slot is free to reuse.",
        ]
      : "It had no cell to expunge.",
  ],
  lookup: (m) => [
    "A lookup of ",
    cellName(m.cell),
    " goes through ",
    cellName(m.former),
    " to find ",
    cellName(m.root),
    ".",
  ],
  compress: (m) => ["The path is compressed: ", cellName(m.cell), " now points straight at ", cellName(m.root), "."],
  analysed: (m) => [chip(m.subject), " leaves the pending set, and is Waiting or Ready again."],
  done: (m) => [
    chip(m.subject),
    " is Processed.",
    m.spent.length ? [" Spent, and so deleted: ", chips(m.spent), "."] : "",
  ],
  end: () => "Every node is Processed. The sweep then deletes what nothing uses.",
  failure: (m) => m.message,
};

function drawStory(moment) {
  const { step } = moment;
  const rule = step.rule ? ["rule ", element("b", {}, step.rule), " on "] : "";
  fill(
    "step",
    step.node
      ? [
          element("b", {}, `${step.isLegal ? "After step" : "Step"} ${step.number}`),
          ": ",
          rule,
          element("code", {}, formOf(step.node, step.first).text),
          ` in ${step.node.block}`,
        ]
      : "Before the first step",
  );
  fill("caption", captions[moment.kind](moment));
  byId("caption").className = moment.kind === "failure" ? "alarm" : "";
  byId("position").value = `step ${step.number} of ${run.step.number}`;
  byId("slider").value = time;
}

/* The other panels. */

function drawMerges() {
  const end = countUntil(run.events.merge, time, (moment) => moment.time);
  const rows = run.events.merge
    .slice(Math.max(0, end - MOST_ROWS), end)
    .reverse()
    .map((merge) =>
      element(
        "p",
        {},
        link(`step ${merge.step.number}`, merge.time),
        ": ",
        chip(merge.subject),
        " into ",
        chips(merge.others),
        merge.expunged.length ? [", expunged ", chips(merge.expunged)] : "",
      ),
    );
  fill("merges", rows.length ? rows : none(run.events.merge.length ? "none yet" : "none in this run"));
}

function drawSelection() {
  byId("selection").hidden = !selected;
  if (!selected) return;
  const row = (when, ...words) => element("p", {}, link(`Step ${run.moments[when].step.number}`, when), ": ", words);
  const { madeIn, takenIn, name, block } = selected;
  const roles = { parts: "a part of ", replace: "it replaces ", merge: "it takes in " };
  const fates = { parts: "the parts ", replace: "replaced by ", merge: "merged into " };
  const [lastChange, lastState] = selected.states[selected.states.length - 1];
  fill(
    "selection",
    element(
      "h2",
      {},
      `%${selected.serial} ${name}`,
      element("button", { title: "Close (Esc)", onclick: () => select(null) }, "×"),
    ),
    element("p", {}, element("code", {}, formOf(selected).text), block ? none(` in ${block}`) : ""),
    element("h2", {}, "Came from"),
    madeIn?.node
      ? row(
          selected.born,
          "made by the rule ",
          element("b", {}, madeIn.rule ?? "that failed"),
          " for ",
          chip(madeIn.node.serial),
        )
      : element("p", {}, "The input."),
    selected.sources.slice(0, MOST_ROWS).map((moment) => row(moment.time, roles[moment.kind], chip(moment.subject))),
    element("h2", {}, "Became"),
    takenIn?.rule ? row(takenIn.first, "given to the rule ", element("b", {}, takenIn.rule)) : "",
    selected.fates.slice(0, MOST_ROWS).map((moment) => row(moment.time, fates[moment.kind], chips(moment.others))),
    lastState === "gone"
      ? row(lastChange, "deleted")
      : selected.fates.length
        ? ""
        : element("p", {}, "It stays as it is."),
  );
}

function drawMatches() {
  const query = byId("search").value.trim(),
    bare = query.replace(/^%/, "");
  const exact = [run.nodeOf(Number(bare)), ...run.nodes.filter((node) => node.name === `%${bare}`)].filter(Boolean);
  const matches = [
    ...new Set([
      ...exact,
      ...run.nodes.filter((node) => node.name.includes(query) || node.forms[0][1].text.includes(query)),
    ]),
  ];
  const choose = (node) => {
    byId("found").hidden = true;
    byId("search").blur();
    selected = node;
    show(node.takenIn?.first ?? (node.born || (node.states[1]?.[0] ?? 0)));
  };
  fill(
    "found",
    matches
      .slice(0, MOST_CHIPS)
      .map((node) =>
        element("button", { onclick: () => choose(node) }, `${node.name} ${node.forms[0][1].text}`.trim()),
      ),
    none(` ${plural(matches.length, "node")}`),
  );
  byId("found").hidden = !query;
}

/* Moving about. */

let addressTimer;

function show(when) {
  time = Math.max(0, Math.min(run.moments.length - 1, when));
  const moment = run.moments[time];
  drawStory(moment);
  drawGraph(moment);
  drawMerges();
  drawSelection();
  drawForest(moment); /* after those, since a scroll bar narrows it */
  fill("worklist", listChips(moment.worklist));
  fill("pending", listChips(moment.pending));
  clearTimeout(addressTimer); /* browsers limit how often the address may change */
  addressTimer = setTimeout(() => history.replaceState(null, "", `#run=${byId("run").selectedIndex}&at=${time}`), 200);
}

function select(node) {
  selected = node;
  show(time);
}

function showStep(by) {
  const { step } = run.moments[time];
  show(run.steps[step.index + (by < 0 && time > step.first ? 0 : by)]?.first ?? by * Infinity);
}

/* It goes round at the ends. */
function showNext(kind, backwards) {
  const moments = run.events[kind];
  const index = countUntil(moments, backwards ? time - 1 : time, (moment) => moment.time) - (backwards ? 1 : 0);
  if (moments.length) show(moments.at(index % moments.length).time);
}

function openRun(index, when) {
  byId("run").selectedIndex = index;
  run = new Run(decode(logs[index].textContent));
  selected = layout = null;
  for (const id of ["edges", "nodes", "links", "cells"]) fill(id);
  byId("slider").max = run.moments.length - 1;
  byId("next-merge").disabled = !run.events.merge.length;
  byId("next-compress").disabled = !run.events.lookup.length;
  byId("failure").hidden = !run.failed;
  fill("failure-name", run.violated ? `Broken invariant: ${run.violated.name}` : "Failure");
  show(when);
}

/* By button, with its keys. */
const actions = {
  back: [["ArrowLeft"], () => show(time - 1)],
  forward: [["ArrowRight"], () => show(time + 1)],
  "step-back": [["ArrowUp"], () => showStep(-1)],
  "step-forward": [["ArrowDown"], () => showStep(1)],
  "next-merge": [["m", "M"], (event) => showNext("merge", event.shiftKey)],
  "next-compress": [["c", "C"], (event) => showNext("lookup", event.shiftKey)],
  failure: [["i"], () => run.failed && show(run.failed.time)],
};
const keys = new Map([
  ["Home", () => show(0)],
  ["End", () => show(Infinity)],
  ["Escape", () => select(null)],
  ["/", () => byId("search").select()],
]);

function onKey(event) {
  if (event.target === byId("search")) {
    if (event.key === "Enter") byId("found").querySelector("button")?.click();
  } else if (event.target !== byId("run") && keys.has(event.key) && !event.ctrlKey && !event.metaKey && !event.altKey) {
    event.preventDefault();
    keys.get(event.key)(event);
  }
}

/* A run that failed is the last, and the one to open. */
function followAddress() {
  const address = new URLSearchParams(location.hash.slice(1));
  const usual = logs[logs.length - 1].dataset.failed ? logs.length - 1 : 0;
  openRun(logs[address.get("run")] ? Number(address.get("run")) : usual, Math.floor(Number(address.get("at"))) || 0);
}

function start() {
  for (const [id, [names, action]] of Object.entries(actions)) {
    byId(id).onclick = action;
    names.forEach((name) => keys.set(name, action));
  }
  document.title = `${logs[0].dataset.title} – legalize`;
  fill("title", logs[0].dataset.title);
  for (const log of logs)
    byId("run").add(new Option(`${log.dataset.name} (${plural(Number(log.dataset.steps), "step")})`));
  byId("run").onchange = (event) => {
    openRun(event.target.selectedIndex, 0);
    event.target.blur();
  };
  byId("slider").oninput = (event) => show(Number(event.target.value));
  byId("search").oninput = drawMatches;
  document.onkeydown = onKey;
  window.onhashchange = followAddress;
  window.onresize = () => {
    layout = null;
    show(time);
  };
  followAddress();
}

document.addEventListener("DOMContentLoaded", start);
