// Moving between the views.

class Viewer {
  /** @param {Result} result */
  constructor(result) {
    this.result = result;
    /** @type {Actions} */
    this.actions = { onNode: (node) => this.chooseNode(node), onCommunity: (community) => this.open(community) };
    this.canvas = new Canvas(result, this.actions.onNode, this.actions.onCommunity);
    /** @type {[string, (result: Result) => Scene][]} */
    this.views = [["Communities", communityScene], ["Interactions", interactionScene]];
    if (result.isSmall) this.views.unshift(["Network", networkScene]);

    showScores(result.overview);
    showKey();
    showTable(result, this.actions);
    this.listenToSearch();
    this.showView(0);
  }

  /**
   * @param {Scene} scene
   * @param {number | string} view The place of one of the views, or the name of an opened community.
   */
  show(scene, view) {
    const tabs = this.views.map(([name], place) => element("button", { ariaPressed: String(place === view), onclick: () => this.showView(place) }, name));
    byId("tabs").replaceChildren(...tabs, ...(typeof view === "string" ? [element("button", { ariaPressed: "true" }, view)] : []));
    byId("caption").textContent = scene.caption.join(" ");
    byId("key").hidden = scene.marks.length === 0;
    this.canvas.show(scene);
    this.canvas.choose(null);
  }

  /** @param {number} place */
  showView(place) {
    showDetails();
    this.show(this.views[place][1](this.result), place);
  }

  /**
   * @param {number} community
   * @param {number | null} node A member that must be drawn.
   */
  open(community, node = null) {
    showCommunity(this.result, community, this.actions);
    this.show(openedScene(this.result, community, node), `Community ${this.result.communities[community].label}`);
  }

  /** @param {number} node */
  chooseNode(node) {
    if (!this.canvas.scene.marks.some((mark) => mark.node === node)) this.open(this.result.home(node), node);
    this.canvas.choose(node);
    showNode(this.result, node, this.actions);
  }

  listenToSearch() {
    const [search, matches] = [/** @type {HTMLInputElement} */ (byId("search")), byId("matches")];
    search.addEventListener("input", () => {
      if (search.value.trim() === "") return matches.replaceChildren();
      const buttons = this.result.find(search.value, 8).map((node) => {
        const onclick = () => {
          matches.replaceChildren();
          this.chooseNode(node);
        };
        return element("button", { onclick }, this.result.names[node]);
      });
      matches.replaceChildren(...(buttons.length > 0 ? buttons : [element("span", { className: "faint" }, "No node on this page has that name.")]));
    });
    search.addEventListener("keydown", ({ key }) => {
      if (key === "Enter") matches.querySelector("button")?.click();
      if (key === "Escape") matches.replaceChildren();
    });
  }
}

Promise.all([unpack("overview"), unpack("nodes")]).then(([overview, nodes]) => {
  new Viewer(new Result(overview, nodes));
  document.body.dataset.ready = "true";
});
