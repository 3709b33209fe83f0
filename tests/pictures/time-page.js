// For the benchmark: prints the seconds from opening a page to its first picture, as JSON.

import { launch, open } from "./browser.js";

const browser = await launch();
const { page, faults } = await open(browser, process.argv[2]);
const seconds = await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => done(performance.now() / 1000))));
await browser.close();
if (faults.length > 0) throw new Error(faults.join("\n"));
console.log(JSON.stringify({ seconds }));
