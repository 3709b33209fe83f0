// Opens pages in the headless Chromium that is on the PATH, and notes all that goes wrong in them.

import { execFileSync } from "node:child_process";
import { pathToFileURL } from "node:url";

import { chromium } from "playwright-core";

export function launch() {
  return chromium.launch({ executablePath: execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim() });
}

/** The page, and a list that gathers its errors, dialogs and requests for anything but itself. */
export async function open(browser, path) {
  const [page, faults, url] = [await browser.newPage({ viewport: { width: 1400, height: 860 } }), [], pathToFileURL(path).href];
  page.on("console", (message) => ["error", "warning"].includes(message.type()) && faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("dialog", (dialog) => faults.push(`dialog: ${dialog.message()}`) && dialog.dismiss());
  page.on("request", (request) => request.url() !== url && faults.push(`request: ${request.url()}`));
  await page.goto(url);
  if ((await page.locator("#canvas").count()) > 0) await page.waitForSelector("body[data-ready]", { timeout: 10_000 }).catch(() => faults.push("never ready"));
  return { page, faults };
}
