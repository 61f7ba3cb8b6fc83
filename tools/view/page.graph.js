/* Draws the graph near the current step. It is laid out once for the whole step, so that nothing jumps meanwhile. */

const MOST_NODES = 26,
  USUAL_NODES = 14,
  MOST_MADE = 12,
  MOST_NEIGHBOURS = 5;
const BOX = { width: 178, height: 36, gapX: 12, gapY: 22, letters: 25 };

function subjectsOf(moment) {
  return [moment.subject, ...(moment.others ?? [])].map((serial) => run.nodeOf(serial)).filter(Boolean);
}

function livesIn(node, step) {
  return node.born <= step.last && stateOf(node, step.first) !== "gone";
}

function operandsIn(node, step) {
  return [...formOf(node, step.first).operands, ...formOf(node, step.last).operands].map((serial) =>
    run.nodeOf(serial),
  );
}

function partsOf(node, when) {
  return node.fates
    .filter((fate) => fate.kind === "parts" && fate.time <= when)
    .flatMap(subjectsOf)
    .filter((part) => part !== node);
}

function neighboursIn(node, step) {
  const users = [];
  for (const user of node.users)
    if (users.length < MOST_NEIGHBOURS && livesIn(user, step) && operandsIn(user, step).includes(node))
      users.push(user);
  return [
    ...operandsIn(node, step).slice(0, MOST_NEIGHBOURS),
    ...users,
    ...partsOf(node, step.last).slice(0, MOST_NEIGHBOURS),
  ];
}

/* What the step touches, and then what is nearest to that. */
function neighbourhood(step) {
  const shown = new Set(selected ? [selected, ...neighboursIn(selected, step).filter((node) => !isLeaf(node))] : []);
  const add = (nodes, most = MOST_NODES) => {
    for (const node of nodes) if (shown.size < most && node && !isLeaf(node) && livesIn(node, step)) shown.add(node);
  };
  const moments = run.moments.slice(step.first, step.last + 1);
  add([step.node]);
  add(moments.filter((moment) => ["merge", "failure"].includes(moment.kind)).flatMap(subjectsOf));
  add(step.node ? operandsIn(step.node, step).slice(0, MOST_NEIGHBOURS) : []);
  add(moments.flatMap((moment) => subjectsOf(moment).slice(0, MOST_MADE)));
  add(shown.size ? [] : [run.steps[1]?.node]);
  add(step.node ? neighboursIn(step.node, step) : []);
  if (run.nodes.length < 2 * MOST_NODES) add(run.nodes);
  for (const node of shown) add(isHub(node) ? [] : neighboursIn(node, step), USUAL_NODES);
  return shown;
}

/* Each node is below its operands. One with none on show sits just above its first user. */
function layersOf(shown, step) {
  const depths = new Map();
  const inputs = (node) => operandsIn(node, step).filter((operand) => shown.has(operand));
  const depthOf = (node) => {
    if (!depths.has(node)) depths.set(node, 0).set(node, Math.max(-1, ...inputs(node).map(depthOf)) + 1);
    return depths.get(node);
  };
  shown.forEach(depthOf);
  const layers = [];
  for (const node of shown) {
    const below = inputs(node).length ? [] : [...shown].filter((user) => inputs(user).includes(node)).map(depthOf);
    (layers[below.length ? Math.max(0, Math.min(...below) - 1) : depthOf(node)] ??= []).push(node);
  }
  return layers.filter(Boolean);
}

function layOut(step, wanted) {
  const shown = neighbourhood(step);
  wanted.forEach((node) => shown.add(node));
  const width = byId("canvas").clientWidth,
    pitch = BOX.width + BOX.gapX;
  const columns = Math.max(2, Math.floor(width / pitch));
  const places = new Map();
  let y = BOX.gapX;
  for (const layer of layersOf(shown, step)) {
    const pull = (node) => {
      const xs = operandsIn(node, step)
        .filter((operand) => places.has(operand))
        .map((operand) => places.get(operand).x);
      return xs.length ? xs.reduce((sum, x) => sum + x) / xs.length : width / 2;
    };
    layer.sort((a, b) => pull(a) - pull(b) || a.serial - b.serial);
    for (let first = 0; first < layer.length; first += columns, y += BOX.height + BOX.gapY) {
      const row = layer.slice(first, first + columns),
        left = Math.max(0, (width - row.length * pitch + BOX.gapX) / 2);
      row.forEach((node, i) => places.set(node, { x: left + i * pitch, y }));
    }
  }
  return { step, selected, places, width: Math.max(width, 2 * pitch), height: y };
}

function edgesInto(node, moment, places, active) {
  const between = (from, to, share) => [
    places.get(from).x + BOX.width / 2,
    places.get(from).y + BOX.height,
    places.get(to).x + BOX.width * share,
    places.get(to).y,
  ];
  const isOnShow = (other) => places.has(other) && other.born <= time;
  const { operands } = formOf(node);
  const isDropped = stateOf(node) === "gone" || node.fates.some((fate) => fate.time <= time);
  const edges = operands.flatMap((serial, i) => {
    const from = run.nodeOf(serial),
      kind = run.kinds[serial];
    const isNear = [node, from].some((end) => active.includes(end) || end === selected);
    const isActive = moment.kind === "updated" && moment.subject === node.serial && moment.others[1] === serial;
    return isOnShow(from)
      ? {
          key: `${node.serial} ${i}`,
          ends: between(from, node, (i + 1) / (operands.length + 1)),
          className: `${kind} ${isActive ? "active" : isNear && !isDropped ? "near" : "far"}`,
        }
      : [];
  });
  const { step } = moment;
  const isBeingRead = ["take", "rule"].includes(moment.kind) && operandsIn(step.node, step).includes(node);
  const showsParts = node === selected || node === step.node || isBeingRead;
  for (const part of showsParts ? partsOf(node, time).filter(isOnShow) : [])
    edges.push({ key: `${node.serial} part ${part.serial}`, ends: between(node, part, 0.5), className: "part" });
  return edges;
}

/* `%5 = add %3, %4 : i64` is shown as `%5 add i64` over `%3, %4`. */
function linesOf(node) {
  const [, op, rest, types] = /^.*? = (\S+) ?(.*?)(?: ?: ([^:]*))?$/.exec(formOf(node).text) ?? [];
  const type = (types ?? "").replace(/, chain$|^chain$/, "");
  return [
    cut(`%${node.serial} ${op} ${type}`, BOX.letters),
    cut(`${node.name ? `${node.name}: ` : ""}${rest}`, BOX.letters),
  ];
}

function drawGraph(moment) {
  const active = subjectsOf(moment)
    .filter((node) => !isLeaf(node))
    .slice(0, MOST_MADE);
  const isStale =
    layout?.step !== moment.step || layout.selected !== selected || !active.every((node) => layout.places.has(node));
  if (isStale) layout = layOut(moment.step, active);
  const { places } = layout;
  const nodes = [...places.keys()].filter((node) => node.born <= time);
  byId("graph").setAttribute("width", layout.width);
  byId("graph").setAttribute("height", layout.height);
  drawPaths(
    "edges",
    nodes.flatMap((node) => edgesInto(node, moment, places, active)),
  );
  drawBoxes(
    "nodes",
    nodes.map((node) => ({
      key: `${node.serial}`,
      node,
      ...places.get(node),
      lines: linesOf(node),
      title: formOf(node).text,
      classes: [
        stateOf(node),
        node.isIllegal && "illegal",
        active.includes(node) && "active",
        node === selected && "selected",
        moment.kind === "failure" && node === active[0] && "broken",
      ],
    })),
    BOX,
  );
  fill("shown", `the ${plural(nodes.length, "node")} nearest to this step`);
  keepInSight(places.get(selected ?? active[0]));
}

function keepInSight(place) {
  const canvas = byId("canvas");
  if (place && (place.y < canvas.scrollTop || place.y + 2 * BOX.height > canvas.scrollTop + canvas.clientHeight))
    canvas.scrollTop = place.y - canvas.clientHeight / 2;
}
