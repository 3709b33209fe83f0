// The text beside the picture: scores, the table of communities, and the details of what was clicked.

/** @typedef {{onNode: (node: number) => void, onCommunity: (community: number) => void}} Actions */

const TABLE_PAGE = 60;
const SCORES = [
  ["modularity", "Modularity", "Weight within communities beyond chance, by each node's strongest. A search finds high values even in rewired networks, so it is no evidence by itself."],
  ["eq", "Overlapping modularity", "The same, with a shared node split among its communities."],
  ["conductance", "Conductance", "The mean share of a community's links that leave it. Lower is better."],
  ["nmi", "NMI", "Information shared with the truth, by each node's strongest community. 1 is identical."],
  ["ari", "Adjusted Rand", "Agreement with the truth on pairs of nodes. 0 is chance and 1 is identical."],
  ["onmi", "Overlapping NMI", "Information shared with the truth, counting every membership."],
];

/**
 * Strings among `children` become text, never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<Omit<HTMLElementTagNameMap[Tag], "style">> & {style?: string}} properties
 * @param {(Node | string)[]} children
 */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** @param {number} value */
function amount(value) {
  return value.toLocaleString("en", { maximumSignificantDigits: 3 });
}

/** @param {Community} community */
function swatch({ colour }) {
  return element("span", { className: "swatch", style: `background: ${colour}` });
}

/**
 * Links to `nodes`, with commas between.
 * @param {Result} result
 * @param {number[]} nodes
 * @param {Actions} actions
 */
function nodeLinks(result, nodes, { onNode }) {
  return nodes.flatMap((node) => [", ", element("button", { className: "link", onclick: () => onNode(node) }, result.names[node])]).slice(1);
}

/** @param {Overview} overview */
function showScores({ scores, rough, warnings }) {
  /** @type {[string, number | null, string][]} */
  const rows = SCORES.map(([key, name, meaning]) => [name, scores[key], meaning]);
  rows.push(["Rough quality", rough.quality, `The share of nodes whose similar nodes are all in their community. Shuffled labels score ${rough.shuffled.quality.toFixed(3)}.`]);
  const lines = rows.flatMap(([name, value, meaning]) => (value === null ? [] : [element("dt", {}, name, element("span", {}, value.toFixed(3))), element("dd", {}, meaning)]));
  byId("scores").replaceChildren(...lines, ...warnings.map((warning) => element("dd", {}, `Warning: ${warning}.`)));
}

function showKey() {
  const [first, second] = ["#332288", "#cc6677"];
  /** @type {[string, Element[]][]} */
  const keys = [
    ["in several communities, by its shares", pie([{ colour: first, share: 0.55, member: true }, { colour: second, share: 0.45, member: true }], false)],
    ["pale: a near miss", pie([{ colour: first, share: 0.7, member: true }, { colour: second, share: 0.3, member: false }], false)],
    ["in doubt", pie([{ colour: "#ddd", share: 1, member: true }], true)],
  ];
  byId("key").replaceChildren(...keys.map(([meaning, shapes]) => element("span", {}, shape("svg", { viewBox: "-1.1 -1.1 2.2 2.2" }, ...shapes), meaning)));
}

/**
 * @param {Result} result
 * @param {Actions} actions
 * @param {{column: number, sign: number, rows: number}} state
 */
function showTable(result, actions, state = { column: 1, sign: -1, rows: TABLE_PAGE }) {
  /** @type {[string, (own: Community) => number | string | null, number][]} */
  const columns = [
    ["Name", (own) => own.label, 0],
    ["Size", (own) => own.size, 0],
    ["Core", (own) => own.core, 0],
    ["Boundary", (own) => own.size - own.core, 0],
    ["Conductance", (own) => own.conductance, 2],
    ["Quality", (own) => own.quality, 2],
  ];
  const [values, byName] = [result.communities.map(columns[state.column][1]), new Intl.Collator("en", { numeric: true })];
  /** @type {(a: number, b: number) => number} */
  const order = (a, b) => state.sign * (state.column === 0 ? byName.compare(String(values[a]), String(values[b])) : Number(values[a]) - Number(values[b]));
  const head = columns.map(([name], column) => {
    const onclick = () => showTable(result, actions, { ...state, column, sign: column === state.column ? -state.sign : column === 0 ? 1 : -1 });
    const ariaSort = column !== state.column ? null : state.sign > 0 ? "ascending" : "descending";
    return element("th", { className: column > 0 ? "number" : "", ariaSort }, element("button", { onclick }, name));
  });
  const rows = [...values.keys()].sort(order).slice(0, state.rows).map((community) => {
    const own = result.communities[community];
    const cells = columns.slice(1).map(([, value, places]) => element("td", { className: "number" }, value(own) === null ? "–" : Number(value(own)).toFixed(places)));
    return element("tr", { title: own.about, onclick: () => actions.onCommunity(community) }, element("td", {}, swatch(own), element("button", { className: "link" }, own.label)), ...cells);
  });
  const more = element("button", { className: "action", hidden: values.length <= state.rows, onclick: () => showTable(result, actions, { ...state, rows: 4 * state.rows }) }, `Show more of ${values.length.toLocaleString("en")}`);
  byId("communities").replaceChildren(element("table", {}, element("thead", {}, element("tr", {}, ...head)), element("tbody", {}, ...rows)), more);
}

/** @param {(Node | string)[]} content */
function showDetails(...content) {
  Object.assign(byId("details"), { hidden: content.length === 0 }).replaceChildren(...content);
  byId("details").parentElement?.scrollTo(0, 0);
}

/**
 * @param {Result} result
 * @param {number} community
 * @param {Actions} actions
 */
function showCommunity(result, community, actions) {
  const [own, members] = [result.communities[community], result.members(community)];
  showDetails(
    element("h2", {}, swatch(own), `Community ${own.label}`),
    element("p", {}, `${counted(own.size, "node")}: ${own.core} in the core, and ${own.size - own.core} shared or in doubt.`),
    element("p", {}, own.about),
    element("p", { className: "faint" }, ...(members.length > 0 ? ["Best connected: ", ...nodeLinks(result, members.slice(0, 12), actions)] : ["The page has no room for its nodes."])),
  );
}

/**
 * A node's memberships and the reasons: its links into each community, beside what chance would give.
 * @param {Result} result
 * @param {number} node
 * @param {Actions} actions
 */
function showNode(result, node, actions) {
  const [ties, strength, { total, unit }] = [result.ties(node), result.strength(node), result.overview];
  /** @param {number} of */
  const grades = (of) => {
    const members = result.ties(of).filter((tie) => tie.member);
    const sum = members.reduce((all, tie) => all + tie.share, 0) || 1;
    return new Map(members.map((tie) => [tie.community, tie.share / sum]));
  };
  /** @type {Map<number, {other: number, pull: number}[]>} */
  const pulls = new Map(ties.map((tie) => [tie.community, []]));
  for (const { other, weight } of result.links(node)) {
    for (const [community, grade] of grades(other)) {
      if (!pulls.has(community)) pulls.set(community, []);
      pulls.get(community)?.push({ other, pull: weight * grade });
    }
  }
  const reasons = [...pulls].map(([community, each]) => ({ community, each, links: each.reduce((sum, one) => sum + one.pull, 0) }));
  const others = reasons.splice(ties.length).sort((a, b) => b.links - a.links).slice(0, 3);
  const isShared = ties.filter((tie) => tie.member).length > 1;

  const blocks = [...reasons, ...others].map(({ community, each, links }, rank) => {
    const [own, tie] = [result.communities[community], ties.at(rank)];
    const region = !tie ? "not a member" : !tie.member ? "near miss" : tie.doubtful || isShared ? "boundary" : "core";
    const figures = [tie && `share ${Math.round(100 * tie.share)}%`, typeof tie?.confidence === "number" && `confidence ${Math.round(100 * tie.confidence)}%`];
    const expected = total ? (strength * (own.volume - strength * (grades(node).get(community) ?? 0))) / total : 0;
    const chance = expected > 1e-9 ? `, where chance would give ${amount(expected * unit)}` : "";
    each.sort((a, b) => Math.abs(b.pull) - Math.abs(a.pull) || result.degree(b.other) - result.degree(a.other));
    const pulledBy = each.length > 0 ? [" Pulled by ", ...nodeLinks(result, each.slice(0, 5).map((one) => one.other), actions), each.length > 5 ? ` and ${each.length - 5} more.` : "."] : [];
    return element(
      "div",
      { className: "tie" },
      element("p", {}, swatch(own), element("button", { className: "link", onclick: () => actions.onCommunity(community) }, `Community ${own.label}`), `: ${[region, ...figures].filter(Boolean).join(", ")}`),
      element("div", { className: "bar", hidden: !tie }, element("div", { style: `width: ${100 * (tie?.share ?? 0)}%; background: ${own.colour}` })),
      element("p", { className: "faint" }, `Links of weight ${amount(links * unit)}${chance}.`, ...pulledBy),
    );
  });
  const missing = result.degree(node) - result.links(node).length;
  const summary = `${counted(result.degree(node), "neighbour")}${missing > 0 ? `, ${missing} of them not on this page` : ""}`;
  showDetails(element("h2", {}, result.names[node]), element("p", { className: "faint" }, summary), ...blocks);
}
