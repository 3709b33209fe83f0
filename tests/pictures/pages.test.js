// The pages and figures of the uncnet on the PATH, in a real browser.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";

import { launch, open } from "./browser.js";

const HOSTILE = ["</script><img src=x onerror=alert(1)>", 'a&"b', "<!--"];
const folder = mkdtempSync(join(tmpdir(), "uncnet-"));
const browser = await launch();
const uncnet = (line) => execFileSync("uncnet", ["--quiet", ...line.split(" ")], { cwd: folder, encoding: "utf8", maxBuffer: 1e9, stdio: "pipe" });
const quoted = (name) => `"${name.replaceAll('"', '""')}"`;

uncnet("datasets -o .");
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/** Runs `check` on a file, which must have no error, ask for nothing, and end with no two labels touching. */
async function inBrowser(name, check) {
  const { page, faults } = await open(browser, join(folder, name));
  await check(page);
  const touching = await page.evaluate(() => {
    const boxes = [...document.querySelectorAll("svg text")].map((text) => ({ text: text.textContent, ...text.getBoundingClientRect().toJSON() }));
    const touch = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 2;
    return boxes.flatMap((a, at) => boxes.slice(0, at).filter((b) => touch(a, b)).map((b) => `${a.text} touches ${b.text}`));
  });
  assert.deepEqual([...faults, ...touching], []);
  await page.close();
}

async function search(page, name) {
  await page.fill("#search", name);
  await page.press("#search", "Enter");
  assert.equal(await page.textContent("#details h2"), name);
}

test("a shared node is a pie, and a click gives the reasons that explain does", async () => {
  const result = JSON.parse(uncnet("osfcm karate.txt -o k.html -o k.json --format json"));
  const reasons = JSON.parse(uncnet("explain karate.txt k.json 10 --format json")).communities;
  await inBrowser("k.html", async (page) => {
    assert.equal(await page.locator("#canvas .node").count(), 34);
    assert.match(await page.textContent("#scores"), new RegExp(`Modularity${result.scores.modularity.toFixed(3)}Weight within`));
    const shared = page.locator("#canvas .node", { has: page.locator("title", { hasText: /^10$/ }) });
    assert.equal(await shared.locator(".slice").count(), 2);
    await shared.click();
    const ties = await page.locator("#details .tie").allTextContents();
    assert.equal(ties.length, 2);
    reasons.forEach(({ community, links, expected, pulled_by }, rank) => {
      assert.match(ties[rank], new RegExp(`^Community ${community}: boundary.*weight ${links}, where chance would give ${Number(expected.toPrecision(3))}\\. Pulled by ${pulled_by[0].node}\\.`));
    });
  });
});

test("doubt shows, the table sorts, and a community opens", async () => {
  const result = JSON.parse(uncnet("detect polbooks.txt -o f.html --format json"));
  const doubtful = new Set(result.memberships.filter((row) => row.confidence < 0.9).map((row) => row.node));
  await inBrowser("f.html", async (page) => {
    assert.ok(doubtful.size > 0);
    assert.equal(await page.locator("#canvas .doubt").count(), doubtful.size);
    const sizes = async () => (await page.locator("#communities td:nth-child(2)").allTextContents()).map(Number);
    assert.deepEqual(await sizes(), result.communities.map((community) => community.size));
    await page.click("#communities th:nth-child(2) button");
    assert.deepEqual(await sizes(), result.communities.map((community) => community.size).reverse());

    await page.click("#communities tbody tr:last-child");
    assert.equal(await page.locator("#canvas .node").count(), (await sizes()).at(-1));
    await page.click("#tabs >> text=Interactions");
    assert.equal(await page.locator("#canvas .disc").count(), result.communities.length);
    assert.ok((await page.locator("#canvas .edge").count()) > 0);
  });
});

test("a large network opens on its communities, says what it leaves out, and drills down", async () => {
  uncnet("generate lfr --nodes 20000 --degree 10 --max-degree 20 --min-community 20 --max-community 60 --mu 0.2 -o big");
  uncnet("detect big/edges.txt -o big.csv");
  uncnet("view big/edges.txt big.csv");
  await inBrowser("big.html", async (page) => {
    assert.deepEqual([await page.locator("#canvas .node").count(), await page.locator("#canvas .disc").count()], [0, 200]);
    assert.match(await page.textContent("#caption"), /the 200 largest of \d+ communities/);
    await page.click('#canvas .disc[data-community="0"]');
    assert.ok((await page.locator("#canvas .node").count()) >= 55);
    await page.locator("#canvas .node").first().click();
    assert.match(await page.textContent("#details"), /neighbours.*Pulled by/);
    await search(page, "19999");
    assert.equal(await page.locator("#canvas .node title", { hasText: /^19999$/ }).count(), 1);
    await page.mouse.move(500, 400);
    await page.mouse.wheel(0, -300);
  });
});

test("names stay text in every page and figure", async () => {
  const edges = [0, 1, 2].map((at) => `${quoted(HOSTILE[at])},${quoted(HOSTILE[(at + 1) % 3])}`);
  writeFileSync(join(folder, "<i>.csv"), ["source,target", ...edges, "x,y"].join("\n"));
  writeFileSync(join(folder, "labels.csv"), ["node,community", ...HOSTILE.map((name) => `${quoted(name)},${quoted(HOSTILE[0])}`)].join("\n"));
  writeFileSync(join(folder, "layers.csv"), ["layer,source,target", ...HOSTILE.flatMap((layer) => edges.map((edge) => `${quoted(layer)},${edge}`))].join("\n"));
  uncnet("view <i>.csv labels.csv -o h.html -o h.svg");
  uncnet("evolve layers.csv -o steps.html");
  uncnet("bench --graph <i>.csv --graph karate.txt -o sweep.html");
  const holds = (text) => async (page) => {
    assert.equal(await page.locator("img, i").count(), 0);
    assert.ok((await page.evaluate(() => document.documentElement.textContent)).includes(text));
  };
  await inBrowser("h.html", async (page) => {
    for (const name of HOSTILE) await search(page, name);
    await holds(`Community ${HOSTILE[0]}`)(page);
  });
  await inBrowser("h.svg", holds(HOSTILE[1]));
  await inBrowser("steps.html", holds(HOSTILE[0]));
  await inBrowser("sweep.html", holds("<i>.csv"));
});

test("the alluvial diagram has a block for each community and a stream for each flow", async () => {
  uncnet("generate multilayer --communities 4 --mu 0.1 -o layered");
  const { steps } = JSON.parse(uncnet("evolve layered/layers.txt -o e.html --format json"));
  await inBrowser("e.html", async (page) => {
    const counts = await Promise.all([".block", ".flow", ".change"].map((kind) => page.locator(kind).count()));
    assert.deepEqual(counts, [steps.flatMap((step) => step.communities).length, steps.flatMap((step) => step.flows).length, steps.length - 1]);
  });
});

test("figures have a legend and no colliding labels", async () => {
  for (const name of ["karate", "dolphins", "polbooks", "football"]) {
    const { communities } = JSON.parse(uncnet(`detect ${name}.txt -o ${name}.svg --format json`));
    await inBrowser(`${name}.svg`, async (page) => assert.equal(await page.locator("text", { hasText: /^\d+: \d+ nodes$/ }).count(), communities.length));
  }
});
