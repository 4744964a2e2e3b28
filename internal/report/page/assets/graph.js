// The heap as a graph. It is laid out once, over every picture of the story,
// so that a node keeps its place from step to step.

const LINE = 15, MAX_LABEL = 28, MAX_NODES = 150, MAX_SCALE = 1.25;

const edgeKey = (edge) => `${edge.from}\0${edge.to}`;

// joinEdges merges the edges between the same two nodes, by key.
function joinEdges(state) {
  const joined = new Map();
  for (const edge of state?.edges ?? []) {
    const key = edgeKey(edge);
    if (!joined.has(key)) joined.set(key, { from: edge.from, to: edge.to, labels: [] });
    if (edge.label) joined.get(key).labels.push(edge.label);
  }
  return joined;
}

// measure gives each node a box that fits it at its largest, and its successors at any time.
function measure(states) {
  const boxes = new Map();
  for (const state of states) {
    for (const node of state.nodes ?? []) {
      if (!boxes.has(node.id) && boxes.size < MAX_NODES) boxes.set(node.id, { w: 44, h: 0, next: new Set(), prev: new Set() });
      const box = boxes.get(node.id), lines = [node.id, ...(node.facts ?? [])];
      if (!box) continue;
      box.root ||= node.look === "root";
      box.w = Math.max(box.w, ...lines.map((line) => clip(line, MAX_LABEL).length * CHAR + 18));
      box.h = Math.max(box.h, lines.length * LINE + 11);
    }
    for (const edge of state.edges ?? []) {
      const from = boxes.get(edge.from), to = boxes.get(edge.to);
      if (from && to && from !== to) from.next.add(to), to.prev.add(from);
    }
  }
  return boxes;
}

// rank puts the roots first and each other node at its distance from them,
// then orders each rank by where its neighbours stand, to uncross the edges.
function rank(boxes) {
  const ranks = [], ranked = new Set();
  const spread = (frontier, depth) => {
    while (frontier.length > 0) {
      frontier.forEach((box) => ranked.add(box));
      (ranks[depth++] ??= []).push(...frontier);
      frontier = [...new Set(frontier.flatMap((box) => [...box.next]))].filter((box) => !ranked.has(box));
    }
  };
  spread(boxes.filter((box) => box.root), 0);
  const first = Math.min(ranks.length, 1);
  for (const box of boxes) if (!ranked.has(box)) spread([box], first);
  const align = (line, beside, neighbours) => {
    const centre = (box) => {
      const places = [...box[neighbours]].map((other) => beside.indexOf(other)).filter((place) => place >= 0);
      return places.length ? places.reduce((a, b) => a + b) / places.length : beside.length;
    };
    line.sort((a, b) => centre(a) - centre(b));
  };
  for (let depth = 1; depth < ranks.length; depth++) align(ranks[depth], ranks[depth - 1], "prev");
  if (ranks.length > 1) align(ranks[0], ranks[1], "next");
  return ranks;
}

// place sets the boxes' centres, with ranks as rows or as columns of at most `most` boxes.
function place(ranks, asRows, most) {
  const [along, across, length, depth] = asRows ? ["x", "y", "w", "h"] : ["y", "x", "h", "w"];
  const gap = asRows ? 48 : 40, rankGap = asRows ? 46 : 68;
  const lines = ranks.flatMap((boxes) =>
    Array.from({ length: Math.ceil(boxes.length / most) }, (_, i) => boxes.slice(i * most, (i + 1) * most)));
  let offset = 0, longest = 0;
  for (const line of lines) {
    const total = line.reduce((sum, box) => sum + box[length] + gap, -gap), thick = Math.max(...line.map((box) => box[depth]));
    let at = -total / 2;
    for (const box of line) {
      box[along] = at + box[length] / 2;
      box[across] = offset + thick / 2;
      at += box[length] + gap;
    }
    offset += thick + rankGap;
    longest = Math.max(longest, total);
  }
  return { [along]: -longest / 2, [across]: 0, [length]: longest, [depth]: offset - rankGap };
}

const inside = (box, p, margin) => Math.abs(p.x - box.x) < box.w / 2 + margin && Math.abs(p.y - box.y) < box.h / 2 + margin;

// route is an edge as points: the flattest curve that passes through no other box.
function route(from, to, boxes, twoWay) {
  if (from === to) {
    const corner = { x: from.x + from.w / 2, y: from.y - from.h / 2 };
    const loop = Array.from({ length: 25 }, (_, i) => Math.PI + (i / 24) * 1.42 * Math.PI);
    return loop.map((angle) => ({ x: corner.x + 12 * Math.cos(angle), y: corner.y + 12 * Math.sin(angle) }));
  }
  const dx = to.x - from.x, dy = to.y - from.y, distance = Math.hypot(dx, dy);
  const curve = (bend) =>
    Array.from({ length: 161 }, (_, i) => {
      const t = i / 160, out = (2 * t * (1 - t) * bend) / distance;
      return { x: from.x + t * dx + out * dy, y: from.y + t * dy - out * dx };
    }).filter((p) => !inside(from, p, 0) && !inside(to, p, 2));
  const clear = (points) => boxes.every((box) => box === from || box === to || !points.some((p) => inside(box, p, 6)));
  const bends = [twoWay ? 26 : 0, ...[40, 70, 110, 150, 200, 260, 330, 420].flatMap((bend) => (twoWay ? [bend] : [bend, -bend]))];
  return curve(bends.find((bend) => clear(curve(bend))) ?? bends[0]);
}

class Graph {
  constructor(states, width) {
    this.boxes = measure(states);
    const boxes = [...this.boxes.values()], ranks = rank(boxes);
    // Of the possible shapes, take the one that has to shrink least.
    const fit = (shape) => {
      const frame = place(ranks, ...shape);
      return Math.min(MAX_SCALE, width / (frame.w + 40), 340 / frame.h);
    };
    const shapes = [12, 8, 6, 4, 3].flatMap((most) => [[false, most], [true, most]]);
    place(ranks, ...shapes.reduce((best, shape) => (fit(shape) > fit(best) * 1.1 ? shape : best)));

    const edges = new Map();
    for (const state of states) for (const edge of state.edges ?? []) edges.set(edgeKey(edge), edge);
    // In a crowd no curve is clear, so none is looked for.
    const obstacles = boxes.length > 40 ? [] : boxes;
    this.routes = new Map();
    for (const [key, edge] of edges) {
      const from = this.boxes.get(edge.from), to = this.boxes.get(edge.to);
      if (from && to) this.routes.set(key, route(from, to, obstacles, edges.has(edgeKey({ from: edge.to, to: edge.from }))));
    }

    const points = [...this.routes.values()].flat().concat(
      boxes.flatMap((box) => [-0.5, 0.5].map((side) => ({ x: box.x + side * box.w, y: box.y + side * box.h }))));
    const span = (axis, margin) => {
      const least = points.reduce((m, p) => Math.min(m, p[axis]), Infinity), most = points.reduce((m, p) => Math.max(m, p[axis]), -Infinity);
      return [least - margin, most - least + 2 * margin];
    };
    const [x, w] = span("x", 18), [y, h] = span("y", 16);
    this.element = svg("svg", { class: "graph", viewBox: `${x} ${y} ${w} ${h}`, width: w * Math.max(0.9, Math.min(MAX_SCALE, 340 / h)), role: "img", "aria-label": "The heap" });
    this.element.style.minWidth = `${w * 0.6}px`;
  }

  // show draws a picture, and marks how it differs from the one before.
  show(state, before) {
    const edges = joinEdges(state), oldEdges = joinEdges(before);
    const oldNodes = new Map((before?.nodes ?? []).map((node) => [node.id, node]));
    const nodes = state?.nodes ?? [], shown = nodes.filter((node) => this.boxes.has(node.id));
    const gone = [...oldNodes.values()].filter((old) => this.boxes.has(old.id) && !nodes.some((node) => node.id === old.id));
    this.omitted = nodes.length - shown.length;
    this.element.replaceChildren(
      ...[...oldEdges].filter(([key]) => !edges.has(key)).map(([key, edge]) => this.edge(key, edge, "removed")),
      ...[...edges].map(([key, edge]) => this.edge(key, edge, String(oldEdges.get(key)?.labels) === String(edge.labels) && oldEdges.has(key) ? "" : "added")),
      ...gone.map((node) => this.node({ id: node.id, look: "gone" }, node)),
      ...shown.map((node) => this.node(node, oldNodes.get(node.id))));
  }

  edge(key, edge, change) {
    const points = this.routes.get(key) ?? [];
    if (points.length < 4) return svg("g");
    const tip = points.at(-1), tail = points.at(-3), middle = points[points.length >> 1], lift = edge.from === edge.to ? 10 : 0;
    const angle = (Math.atan2(tip.y - tail.y, tip.x - tail.x) * 180) / Math.PI;
    return svg("g", { class: `edge ${change}` },
      svg("polyline", { points: points.map((p) => `${p.x.toFixed(1)},${p.y.toFixed(1)}`).join(" ") }),
      svg("path", { d: "M1 0L-8 -4L-8 4z", transform: `translate(${tip.x} ${tip.y}) rotate(${angle})` }),
      svg("text", { x: middle.x + lift, y: middle.y + 4 - lift / 2 }, clip(edge.labels.join(","), 14)));
  }

  node(node, old) {
    const box = this.boxes.get(node.id), facts = node.facts ?? [], top = -((facts.length + 1) * LINE) / 2 + 11.5;
    const changed = JSON.stringify(node) !== JSON.stringify(old);
    return svg("g", { class: `node ${classes({ changed })}`, "data-look": node.look ?? "", transform: `translate(${box.x} ${box.y})` },
      svg("title", {}, [node.id, node.look, ...facts].filter(Boolean).join("\n")),
      changed && svg("rect", { class: "halo", x: -box.w / 2 - 4, y: -box.h / 2 - 4, width: box.w + 8, height: box.h + 8, rx: box.root ? 17 : 10 }),
      svg("rect", { class: "box", x: -box.w / 2, y: -box.h / 2, width: box.w, height: box.h, rx: box.root ? 13 : 6 }),
      svg("text", { class: "name", y: top }, clip(node.id, MAX_LABEL)),
      facts.map((fact, i) =>
        svg("text", { class: classes({ fact: true, new: old && !old.facts?.includes(fact) }), y: top + (i + 1) * LINE }, clip(fact, MAX_LABEL))));
  }
}
