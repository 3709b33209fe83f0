// What each view shows, in the layout's units: neighbouring nodes are about 1 apart.

/** @typedef {{x: number, y: number}} Spot */
/** @typedef {Spot & {node: number, radius: number}} Mark */
/** @typedef {Spot & {community: number, radius: number, fill: number}} Disc `fill` is the share of it that is solid. */
/** @typedef {{from: Spot, to: Spot, colour: string, opacity: number, width: number, dashed?: boolean}} Line */
/** @typedef {{marks: Mark[], discs: Disc[], lines: Line[], caption: string[]}} Scene */

const MOST_OPENED = 500;
const MOST_EDGES_WITHIN = 700;
const MOST_EDGES_BETWEEN = 700;

/**
 * @param {number} count
 * @param {string} noun
 */
function counted(count, noun) {
  return `${count.toLocaleString("en")} ${count === 1 ? noun : noun.replace(/y$/, "ie") + "s"}`;
}

/**
 * @param {Result} result
 * @param {number} node
 * @param {Spot} spot
 * @returns {Mark}
 */
function markAt(result, node, spot) {
  const mean = Math.max((2 * result.overview.edges) / result.overview.nodes, 1);
  return { ...spot, node, radius: Math.min(0.22 + 0.07 * Math.sqrt(result.degree(node) / mean), 0.42) };
}

/**
 * @param {Result} result
 * @param {number} count
 * @param {(community: Community) => number} fill
 * @returns {Disc[]}
 */
function discsOf(result, count, fill) {
  return result.communities.slice(0, count).map((own, community) => ({ x: own.x, y: own.y, radius: own.radius, community, fill: fill(own) }));
}

/**
 * Bands from rim to rim, the first of which is the heaviest.
 * @param {Result} result
 * @param {Pair[]} pairs
 * @returns {Line[]}
 */
function bands(result, pairs) {
  /** @type {(own: Community, other: Community) => Spot} */
  const rim = (own, other) => {
    const share = own.radius / Math.hypot(other.x - own.x, other.y - own.y);
    return { x: own.x + share * (other.x - own.x), y: own.y + share * (other.y - own.y) };
  };
  return pairs.map(([a, b, weight]) => {
    const [own, other, share] = [result.communities[a], result.communities[b], Math.sqrt(weight / pairs[0][2])];
    return { from: rim(own, other), to: rim(other, own), colour: "#555", opacity: 0.22 + 0.5 * share, width: 0.5 + (pairs.length > 40 ? 4 : 9) * share };
  });
}

/**
 * The edges among `marks`, thinned where there are too many to read.
 * @param {Result} result
 * @param {Mark[]} marks
 * @param {(node: number) => number} groupOf
 */
function edgesAmong(result, marks, groupOf) {
  const drawn = new Map(marks.map((mark) => [mark.node, mark]));
  const rows = marks.map((from) => {
    const links = result.links(from.node).filter((link) => drawn.has(link.other));
    links.sort((a, b) => Math.abs(b.weight) - Math.abs(a.weight));
    return links.map(({ other, weight }) => ({ from, to: /** @type {Mark} */ (drawn.get(other)), dashed: weight < 0 }));
  });
  /** @param {{from: Mark, to: Mark}} edge */
  const isWithin = (edge) => groupOf(edge.from.node) === groupOf(edge.to.node);
  const inner = rows.map((row) => row.filter(isWithin));
  const isThinned = inner.flat().length > 2 * MOST_EDGES_WITHIN;
  const each = Math.max(1, Math.min(6, Math.floor(MOST_EDGES_WITHIN / marks.length)));
  const within = inner.flatMap((row) => (isThinned ? row.slice(0, each) : row.filter((edge) => edge.from.node < edge.to.node)));
  const between = rows.flat().filter((edge) => !isWithin(edge) && edge.from.node < edge.to.node);
  return {
    within: within.map((edge) => ({ ...edge, colour: result.communities[groupOf(edge.from.node)].colour, opacity: within.length > 600 ? 0.25 : 0.45, width: 1 })),
    between: between.map((edge) => ({ ...edge, colour: "#666", opacity: between.length > 100 ? 0.2 : 0.5, width: 1 })),
    notes: isThinned ? [`Each node shows only its ${each > 1 ? `${each} strongest edges` : "strongest edge"}; click it for all.`] : [],
  };
}

/**
 * @param {Result} result
 * @returns {Scene}
 */
function networkScene(result) {
  const marks = result.names.map((_, node) => markAt(result, node, result.spot(node)));
  const { within, between, notes } = edgesAmong(result, marks, (node) => result.home(node));
  const isBanded = between.length > MOST_EDGES_BETWEEN;
  const caption = ["Click a node for its memberships, or a disc to open its community. Scroll to zoom and drag to move.", ...notes];
  if (isBanded) caption.push("Grey bands stand for the edges between communities.");
  return { marks, discs: discsOf(result, Infinity, () => 0), lines: [...(isBanded ? bands(result, result.overview.links) : between), ...within], caption };
}

/**
 * What the community graph leaves out.
 * @param {Result} result
 */
function leftOut({ overview, names, isWhole }) {
  const notes = [];
  if (overview.community_count > overview.placed) {
    notes.push(`These are the ${overview.placed} largest of ${counted(overview.community_count, "community")}; the table and the search reach the others.`);
  }
  if (overview.community_count > overview.communities.length) notes.push(`The page holds the ${overview.communities.length.toLocaleString("en")} largest communities.`);
  if (!isWhole) notes.push(`It holds ${counted(names.length, "node")} of ${overview.nodes.toLocaleString("en")}, and only edges among them.`);
  return notes;
}

/**
 * @param {Result} result
 * @returns {Scene}
 */
function communityScene(result) {
  const caption = ["A disc is a community, sized by its nodes; click one to open it. Only each community's strongest links are drawn.", ...leftOut(result)];
  return { marks: [], discs: discsOf(result, result.overview.placed, () => 1), lines: bands(result, result.overview.links), caption };
}

/**
 * @param {Result} result
 * @returns {Scene}
 */
function interactionScene(result) {
  const { interactions, placed, rough } = result.overview;
  const caption = [
    `Rough Net at a similarity of ${rough.threshold.toFixed(3)}. A disc's solid part is its quality: the members whose similar nodes are all members.`,
    "A band is wider the more of two communities lies in each other's boundary. Only the strongest are drawn.",
    ...leftOut(result),
  ];
  return { marks: [], discs: discsOf(result, placed, (own) => own.quality ?? 0), lines: bands(result, interactions), caption };
}

/**
 * One community's members. Those whose home is another stand in rings outside it.
 * @param {Result} result
 * @param {number} community
 * @param {number | null} chosen A node that must be among them.
 * @returns {Scene}
 */
function openedScene(result, community, chosen) {
  const [own, members] = [result.communities[community], result.members(community)];
  const wanted = new Set(chosen === null ? [] : [chosen, ...result.links(chosen).map((link) => link.other)]);
  const shown = members.sort((a, b) => Number(b === chosen) - Number(a === chosen) || Number(wanted.has(b)) - Number(wanted.has(a))).slice(0, MOST_OPENED);
  const marks = shown.filter((node) => result.home(node) === community).map((node) => markAt(result, node, result.spot(node)));
  // With members left out, the rest close ranks.
  const radius = members.length > shown.length ? closeRanks(marks, own) : own.radius;

  /** @param {number} node */
  const angle = (node) => Math.atan2(result.spot(node).y - own.y, result.spot(node).x - own.x);
  const visitors = shown.filter((node) => result.home(node) !== community);
  for (let ring = radius + 0.7; visitors.length > 0; ring += 1) {
    const seats = Math.floor(2 * Math.PI * ring);
    const taken = new Set();
    for (const node of visitors.splice(0, seats).sort((a, b) => angle(a) - angle(b))) {
      let seat = (Math.round((angle(node) / (2 * Math.PI)) * seats) + seats) % seats;
      while (taken.has(seat)) seat = (seat + 1) % seats;
      taken.add(seat);
      marks.push(markAt(result, node, { x: own.x + ring * Math.cos((2 * Math.PI * seat) / seats), y: own.y + ring * Math.sin((2 * Math.PI * seat) / seats) }));
    }
  }
  const { within, notes } = edgesAmong(result, marks, () => community);
  const caption = ["Members outside the disc are stronger in another community.", ...notes];
  if (shown.length < own.size) caption.unshift(`These are ${shown.length} of its ${counted(own.size, "member")}, the best connected first.`);
  return { marks, discs: [{ x: own.x, y: own.y, radius, community, fill: 0 }], lines: within.map((line) => ({ ...line, colour: "#555", opacity: 0.7 * line.opacity })), caption };
}

/**
 * Moves `marks` to an even sunflower about `centre`, each to the free seed nearest its place. Returns its radius.
 * @param {Mark[]} marks
 * @param {Community} centre
 */
function closeRanks(marks, centre) {
  const radius = 0.62 * Math.sqrt(marks.length) + 0.45;
  const seeds = marks.map((_, rank) => ({ x: 0.62 * Math.sqrt(rank + 0.5) * Math.cos(2.39996 * rank), y: 0.62 * Math.sqrt(rank + 0.5) * Math.sin(2.39996 * rank) }));
  for (const mark of marks) {
    const [x, y] = [((mark.x - centre.x) * radius) / centre.radius, ((mark.y - centre.y) * radius) / centre.radius];
    const gaps = seeds.map((seed) => Math.hypot(seed.x - x, seed.y - y));
    const [seed] = seeds.splice(gaps.indexOf(Math.min(...gaps)), 1);
    [mark.x, mark.y] = [centre.x + seed.x, centre.y + seed.y];
  }
  return radius;
}
