// Drawing a scene, with zoom, and labels that keep clear of each other.

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Element | string)[]} children
 */
function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

/**
 * The shapes of a node of radius 1 at the origin.
 * @param {{colour: string, share: number, member: boolean}[]} slices
 * @param {boolean} isDoubtful
 */
function pie(slices, isDoubtful) {
  const total = slices.reduce((sum, slice) => sum + slice.share, 0);
  let start = -Math.PI / 2;
  const wedges = slices.slice(0, slices.length > 1 ? Infinity : 0).map(({ colour, share, member }) => {
    const [from, to] = [start, (start += (2 * Math.PI * share) / total)];
    const d = `M0 0L${Math.cos(from)} ${Math.sin(from)}A1 1 0 ${Number(2 * share > total)} 1 ${Math.cos(to)} ${Math.sin(to)}Z`;
    return shape("path", { class: "slice", d, fill: colour, "fill-opacity": member ? 1 : 0.5 });
  });
  const outline = isDoubtful ? { class: "doubt", stroke: "#111", "stroke-width": 0.17, "stroke-dasharray": "0.45 0.335" } : { class: "rim", stroke: "#fff", "stroke-width": 0.1, "stroke-dasharray": "none" };
  return [shape("circle", { r: 1, fill: wedges.length > 0 ? "#fff" : slices[0].colour }), ...wedges, shape("circle", { r: 1, fill: "none", ...outline })];
}

/** @param {Line} line */
function lineShape({ from, to, colour, opacity, width, dashed }) {
  const d = `M${from.x} ${from.y}L${to.x} ${to.y}`;
  return shape("path", { class: "edge", d, stroke: colour, "stroke-opacity": opacity, "stroke-width": width, "stroke-dasharray": dashed ? "4 3" : "none" });
}

class Canvas {
  /**
   * @param {Result} result
   * @param {(node: number) => void} onNode
   * @param {(community: number) => void} onCommunity
   */
  constructor(result, onNode, onCommunity) {
    this.result = result;
    this.element = byId("canvas");
    /** @type {Scene} */
    this.scene = { marks: [], discs: [], lines: [], caption: [] };
    /** @type {number | null} */
    this.chosen = null;
    this.highlight = shape("g", { id: "highlight" });
    this.view = { scale: 1, x: 0, y: 0 };
    this.ruler = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));

    let dragged = 0;
    this.element.addEventListener("pointerdown", () => (dragged = 0));
    this.element.addEventListener("pointermove", ({ buttons, movementX, movementY }) => {
      if (buttons !== 1) return;
      dragged += Math.hypot(movementX, movementY);
      this.look({ ...this.view, x: this.view.x + movementX, y: this.view.y + movementY });
    });
    this.element.addEventListener("click", ({ target }) => {
      const { node, community } = /** @type {SVGElement | null} */ (/** @type {Element} */ (target).closest(".node, .disc"))?.dataset ?? {};
      if (dragged > 4) return;
      if (node) onNode(Number(node));
      else if (community) onCommunity(Number(community));
    });
    this.element.addEventListener("wheel", (event) => this.zoom(event), { passive: false });
    addEventListener("resize", () => this.fit());
  }

  /** @param {WheelEvent} event */
  zoom(event) {
    event.preventDefault();
    const { left, top } = this.element.getBoundingClientRect();
    const [x, y, { scale }] = [event.clientX - left, event.clientY - top, this.view];
    const factor = Math.min(Math.max(scale * Math.exp(-event.deltaY / 400), 0.05), 400) / scale;
    this.look({ scale: scale * factor, x: x - factor * (x - this.view.x), y: y - factor * (y - this.view.y) });
  }

  /** @param {Scene} scene */
  show(scene) {
    const { communities, names, overview } = this.result;
    const discs = scene.discs.map(({ x, y, radius, community, fill }) => {
      const { colour, label, size } = communities[community];
      const circles = [[radius, scene.marks.length > 0 ? 0.1 : 0.25], [radius * Math.sqrt(fill), 1]].map(([r, opacity]) => shape("circle", { cx: x, cy: y, r, fill: colour, "fill-opacity": opacity }));
      return shape("g", { class: "disc", "data-community": community }, ...circles, shape("title", {}, `Community ${label}: ${counted(size, "node")}`));
    });
    const marks = scene.marks.map(({ x, y, radius, node }) => {
      const ties = this.result.ties(node).filter((tie) => tie.member || tie.share >= overview.least_slice);
      const slices = ties.map((tie) => ({ ...tie, colour: communities[tie.community].colour }));
      const drawn = pie(slices.length > 0 ? slices : [{ colour: communities[this.result.home(node)].colour, share: 1, member: true }], ties.some((tie) => tie.doubtful));
      return shape("g", { class: "node", "data-node": node, transform: `translate(${x} ${y}) scale(${radius})` }, ...drawn, shape("title", {}, names[node]));
    });
    const lines = scene.lines.map(lineShape);
    byId("shapes").replaceChildren(...(marks.length > 0 ? [...discs, ...lines] : [...lines, ...discs]), this.highlight, ...marks);
    this.scene = scene;
    this.fit();
  }

  /**
   * Rings a node and draws all its edges that are in the scene.
   * @param {number | null} node
   */
  choose(node) {
    this.chosen = node;
    const from = this.scene.marks.find((mark) => mark.node === node);
    const near = new Set(from ? this.result.links(from.node).map((link) => link.other) : []);
    const lines = this.scene.marks.flatMap((to) => (from && near.has(to.node) ? [lineShape({ from, to, colour: "#111", opacity: 0.75, width: 1.4 })] : []));
    this.highlight.replaceChildren(...lines, ...(from ? [shape("circle", { cx: from.x, cy: from.y, r: from.radius + 0.1, fill: "#111" })] : []));
    this.label();
  }

  fit() {
    const all = [...this.scene.discs, ...this.scene.marks];
    /** @type {(axis: "x" | "y", side: number) => number} */
    const edge = (axis, side) => side * all.reduce((most, one) => Math.max(most, side * one[axis] + one.radius), -Infinity);
    const [left, right, top, bottom] = [edge("x", -1), edge("x", 1), edge("y", -1), edge("y", 1)];
    const { width, height } = this.element.getBoundingClientRect();
    const scale = Math.max(Math.min((width - 50) / (right - left), (height - 46) / (bottom - top), 80), 0.01);
    this.look({ scale, x: (width - scale * (left + right)) / 2, y: (height - scale * (top + bottom)) / 2 });
  }

  /** @param {{scale: number, x: number, y: number}} view */
  look(view) {
    this.view = view;
    byId("shapes").setAttribute("transform", `translate(${view.x} ${view.y}) scale(${view.scale})`);
    this.label();
  }

  label() {
    const [{ marks, discs }, { communities, names }, { width, height }] = [this.scene, this.result, this.element.getBoundingClientRect()];
    /** @param {Spot & {radius: number}} one */
    const onScreen = (one) => ({ x: this.view.x + this.view.scale * one.x, y: this.view.y + this.view.scale * one.y, radius: this.view.scale * one.radius });
    const obstacles = marks.map(onScreen).map(({ x, y, radius }) => ({ x, y, across: 0.8 * radius, up: 0.8 * radius }));
    /** @type {typeof obstacles} */
    const taken = [];
    /** @type {Element[]} */
    const labels = [];

    /**
     * Writes `name` in the circle if it fits there, or else beside it if `isBeside` and there is room.
     * @type {(name: string, circle: Spot & {radius: number}, style: {ink: string | null, weight: number, isBeside: boolean, isForced?: boolean}) => void}
     */
    const write = (name, { x, y, radius }, { ink, weight, isBeside, isForced }) => {
      const text = [...name].length > 22 ? [...name].slice(0, 21).join("") + "…" : name;
      this.ruler.font = `${weight} 100px ${getComputedStyle(document.body).fontFamily}`;
      const ems = this.ruler.measureText(text).width / 100;
      const fitting = ink === null ? 0 : Math.min((1.7 * radius) / ems, radius, 14);
      const isInside = fitting >= 8;
      const size = isInside ? fitting : weight > 400 ? 14 : 11;
      const [across, up] = [(size * ems) / 2 + 1, 0.62 * size];
      const beside = [[x, y - radius - up], [x, y + radius + up], [x + radius + across, y], [x - radius - across, y]];
      /** @type {(spot: number[], boxes: typeof obstacles) => boolean} */
      const isClear = ([a, b], boxes) => boxes.every((box) => Math.abs(a - box.x) >= across + box.across || Math.abs(b - box.y) >= up + box.up);
      const isOnScreen = (/** @type {number[]} */ [a, b]) => a > across && a < width - across && b > up && b < height - up;
      const spot = (isInside ? [[x, y]] : isBeside ? beside : []).find((spot) => isOnScreen(spot) && isClear(spot, taken) && (isInside || isForced || isClear(spot, obstacles)));
      if (!spot) return;
      taken.push({ x: spot[0], y: spot[1], across, up });
      const paint = isInside && ink ? { class: "inside", fill: ink } : { class: "halo", fill: "#111" };
      labels.push(shape("text", { x: spot[0], y: spot[1] + 0.35 * size, "font-size": size, "font-weight": weight, ...paint }, text));
    };
    // Beside a crowd of nodes, only the best connected are named until the view is closer.
    const mostBeside = this.view.scale > 45 ? Infinity : 25;
    /** @type {(mark: Mark, rank: number) => void} */
    const writeName = (mark, rank) => {
      const isForced = mark.node === this.chosen;
      write(names[mark.node], onScreen(mark), { ink: communities[this.result.home(mark.node)].ink, weight: 400, isBeside: isForced || (this.view.scale > 18 && (rank < mostBeside || marks.length <= 150)), isForced });
    };
    marks.filter((mark) => mark.node === this.chosen).forEach(writeName);
    for (const disc of discs) {
      const { label, ink } = communities[disc.community];
      const isSolid = onScreen(disc).radius * Math.sqrt(disc.fill) > 9;
      write(label, onScreen(disc), { ink: marks.length > 0 ? null : isSolid ? ink : "#111", weight: 700, isBeside: marks.length > 0 && onScreen(disc).radius > 16 });
    }
    marks.filter((mark) => mark.node !== this.chosen).sort((a, b) => b.radius - a.radius).forEach(writeName);
    byId("names").replaceChildren(...labels);
  }
}
