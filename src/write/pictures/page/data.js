// Unpacking what uncnet put in the page.

/**
 * @typedef {object} Community
 * @property {string} label
 * @property {string} colour
 * @property {string} ink The colour of text on it.
 * @property {number} x
 * @property {number} y
 * @property {number} radius
 * @property {number} size
 * @property {number} core
 * @property {number | null} conductance
 * @property {number | null} quality
 * @property {number} volume
 * @property {string} about
 */

/** @typedef {[number, number, number]} Pair Two ends and a weight. */

/**
 * @typedef {object} Overview
 * @property {number} nodes
 * @property {number} edges
 * @property {number} community_count
 * @property {number} small The most nodes that are drawn at once.
 * @property {number} placed How many communities the community graph has.
 * @property {number} least_slice
 * @property {number} unit What a weight of 1 stands for.
 * @property {number | null} total The sum of all strengths, unless edges have signs or directions.
 * @property {Record<string, number | null>} scores
 * @property {{threshold: number, quality: number, shuffled: {quality: number}}} rough
 * @property {string[]} warnings
 * @property {Community[]} communities The largest first.
 * @property {Pair[]} links
 * @property {Pair[]} interactions
 */

/**
 * @typedef {object} PackedNodes
 * @property {string[]} names
 * @property {number[]} homes
 * @property {number[]} spots Each node's x and y from its home's centre, in tenths.
 * @property {number[]} tie_counts
 * @property {number[]} ties Community, percent share, percent confidence or -1, and 0 for sure, 1 for in doubt or 2 for outside.
 * @property {number[]} edge_counts Each node's edges to later nodes.
 * @property {number[]} edge_gaps How far each of those is past the one before.
 * @property {number[]} weights Empty if all are 1.
 * @property {number[]} degrees Empty if the page has every edge.
 * @property {number[]} strengths
 */

/** @typedef {{community: number, share: number, confidence: number | null, member: boolean, doubtful: boolean}} Tie */

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {string} id
 * @returns {Promise<any>}
 */
function unpack(id) {
  const text = atob(byId(id).textContent ?? "");
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

/**
 * Where each of these runs starts, and where the last ends.
 * @param {ArrayLike<number>} counts
 */
function startsOf(counts) {
  const starts = new Uint32Array(counts.length + 1);
  for (let at = 0; at < counts.length; at++) starts[at + 1] = starts[at] + counts[at];
  return starts;
}

class Result {
  /**
   * @param {Overview} overview
   * @param {PackedNodes} packed
   */
  constructor(overview, packed) {
    this.overview = overview;
    this.communities = overview.communities;
    this.packed = packed;
    this.names = packed.names;
    this.isWhole = packed.degrees.length === 0;
    this.isSmall = overview.nodes <= overview.small;
    this.tieStarts = startsOf(packed.tie_counts);

    const degrees = new Uint32Array(this.names.length);
    this.forEachEdge((u, v) => [u, v].forEach((end) => degrees[end]++));
    this.arcStarts = startsOf(degrees);
    this.targets = new Uint32Array(2 * packed.edge_gaps.length);
    this.weights = new Float32Array(this.targets.length);
    const next = this.arcStarts.slice();
    this.forEachEdge((u, v, weight) => {
      this.weights[next[u]] = this.weights[next[v]] = weight;
      this.targets[next[u]++] = v;
      this.targets[next[v]++] = u;
    });
  }

  /** @param {(u: number, v: number, weight: number) => void} visit */
  forEachEdge(visit) {
    const { edge_counts, edge_gaps, weights } = this.packed;
    for (let u = 0, edge = 0; u < edge_counts.length; u++) {
      for (let v = u, left = edge_counts[u]; left > 0; left--, edge++) {
        v += edge_gaps[edge];
        visit(u, v, weights.length > 0 ? weights[edge] : 1);
      }
    }
  }

  /**
   * The neighbours of `node` that the page has, with their weights.
   * @param {number} node
   */
  links(node) {
    const first = this.arcStarts[node];
    return Array.from(this.targets.subarray(first, this.arcStarts[node + 1]), (other, at) => ({ other, weight: this.weights[first + at] }));
  }

  /** @param {number} node */
  degree(node) {
    return this.isWhole ? this.arcStarts[node + 1] - this.arcStarts[node] : this.packed.degrees[node];
  }

  /** @param {number} node */
  strength(node) {
    return this.isWhole ? this.links(node).reduce((sum, link) => sum + link.weight, 0) : this.packed.strengths[node];
  }

  /** @param {number} node */
  home(node) {
    return this.packed.homes[node];
  }

  /** @param {number} node */
  spot(node) {
    const { x, y } = this.communities[this.home(node)];
    return { x: x + this.packed.spots[2 * node] / 10, y: y + this.packed.spots[2 * node + 1] / 10 };
  }

  /**
   * The memberships and near misses of `node`, strongest first.
   * @param {number} node
   * @returns {Tie[]}
   */
  ties(node) {
    return Array.from({ length: this.packed.tie_counts[node] }, (_, rank) => {
      const at = 4 * (this.tieStarts[node] + rank);
      const [community, share, confidence, state] = this.packed.ties.slice(at, at + 4);
      return { community, share: share / 100, confidence: confidence < 0 ? null : confidence / 100, member: state < 2, doubtful: state === 1 };
    });
  }

  /**
   * The members of `community` that the page has, the best connected first.
   * @param {number} community
   */
  members(community) {
    const found = [];
    for (let node = 0; node < this.names.length; node++) {
      let isIn = this.home(node) === community;
      for (let at = 4 * this.tieStarts[node]; at < 4 * this.tieStarts[node + 1]; at += 4) {
        isIn ||= this.packed.ties[at] === community && this.packed.ties[at + 3] < 2;
      }
      if (isIn) found.push(node);
    }
    return found.sort((a, b) => this.degree(b) - this.degree(a));
  }

  /**
   * Up to `most` nodes whose names hold `text`: the same name first, then those that start with it.
   * @param {string} text
   * @param {number} most
   */
  find(text, most) {
    const wanted = text.trim().toLowerCase().normalize();
    /** @type {number[][]} */
    const found = [[], [], []];
    this.names.forEach((name, node) => {
      const lower = name.toLowerCase().normalize();
      const place = lower.indexOf(wanted);
      const list = found[lower === wanted ? 0 : place === 0 ? 1 : 2];
      if (place >= 0 && list.length < most) list.push(node);
    });
    return found.flat().slice(0, most);
  }
}
