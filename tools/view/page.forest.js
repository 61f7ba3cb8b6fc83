/* Draws the trees of ReplacedValues that changed last. */

const MOST_TREES = 6,
  MOST_CHILDREN = 4;
const CELL = { width: 50, height: 20, gapX: 4, gapY: 18 };

const parentOf = (cell) => at(cell.parents, time);

/* The latest cells to be linked, with the paths to their roots. Under an injected fault a path may be a circle. */
function latestPaths() {
  const cells = new Set(),
    roots = [];
  const end = countUntil(run.links, time, (entry) => entry.time);
  for (const entry of run.links.slice(Math.max(0, end - 4 * MOST_TREES), end).reverse())
    for (let cell = entry.cell; cell && !cells.has(cell) && roots.length < MOST_TREES; cell = parentOf(cell)) {
      cells.add(cell);
      if (!parentOf(cell)) roots.push(cell);
    }
  return { cells, roots };
}

/* Places a tree with its left edge at column 0, and returns its cells and its size. */
function placeTree(root, latest) {
  const placed = [];
  let columns = 0;
  const place = (cell, depth) => {
    const children = [...new Set(cell.children)]
      .filter((child) => parentOf(child) === cell)
      .sort((a, b) => latest.has(b) - latest.has(a))
      .slice(0, MOST_CHILDREN)
      .sort((a, b) => a.index - b.index);
    const xs = children.map((child) => place(child, depth + 1));
    const column = xs.length ? (xs[0] + xs[xs.length - 1]) / 2 : columns++;
    placed.push({ cell, column, depth });
    return column;
  };
  place(root, 0);
  return { placed, columns, rows: 1 + Math.max(...placed.map((item) => item.depth)) };
}

function drawForest(moment) {
  const { cells, roots } = latestPaths();
  const pitchX = CELL.width + CELL.gapX,
    pitchY = CELL.height + CELL.gapY,
    room = Math.floor(byId("woods").clientWidth / pitchX);
  const places = new Map();
  let left = 0,
    top = 0,
    bottom = 0,
    widest = 0;
  for (const tree of roots.map((root) => placeTree(root, cells))) {
    if (left && left + tree.columns > room) [left, top] = [0, bottom];
    for (const { cell, column, depth } of tree.placed)
      places.set(cell, { x: 2 + (left + column) * pitchX, y: 2 + (top + depth) * pitchY });
    left += tree.columns;
    widest = Math.max(widest, left);
    bottom = Math.max(bottom, top + tree.rows);
  }
  const followed = new Set();
  for (let cell = moment.cell; cell && !followed.has(cell); cell = parentOf(cell)) followed.add(cell);
  drawPaths(
    "links",
    [...places]
      .filter(([cell]) => parentOf(cell))
      .map(([cell, { x, y }]) => {
        const above = places.get(parentOf(cell));
        return {
          key: `${cell.index}`,
          className: followed.has(cell) ? "active" : "",
          ends: [above.x + CELL.width / 2, above.y + CELL.height, x + CELL.width / 2, y],
        };
      }),
  );
  drawBoxes(
    "cells",
    [...places].map(([cell, place]) => {
      const serial = at(cell.serials, time),
        node = run.nodeOf(serial);
      return {
        key: `${cell.index}`,
        node,
        ...place,
        lines: [`%${serial}`],
        title: node ? formOf(node).text : "",
        classes: [node ? stateOf(node) : "gone", cell.expunged <= time && "expunged", cell === moment.cell && "active"],
      };
    }),
    CELL,
  );
  byId("forest").setAttribute("width", widest * pitchX);
  byId("forest").setAttribute("height", Math.max(CELL.height, bottom * pitchY - CELL.gapY + 4));
}
