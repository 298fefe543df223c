// Uses the pages that TestPagesInChromium wrote: node page.mjs CHROMIUM FOLDER
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const [executablePath, folder] = process.argv.slice(2);
const browser = await chromium.launch({ executablePath });
const tab = await browser.newPage({ viewport: { width: 1600, height: 900 } });
const troubles = [];
tab.on("pageerror", (error) => troubles.push(error.message));
tab.on("console", (message) => troubles.push(message.text()));
tab.on("request", (request) => request.isNavigationRequest() || troubles.push(`it asked for ${request.url()}`));

const open = (name) => tab.goto(pathToFileURL(join(folder, name)).href);
const symbol = (name) => tab.locator("main").getByRole("button", { name, exact: true });
const detail = () => tab.locator("#detail").innerText();
const chosen = () => tab.locator("#detail h2").innerText();
const titles = () => tab.locator("#graph > h2").allInnerTexts();
const styleOf = (locator, property) => locator.evaluate((e, name) => getComputedStyle(e)[name], property);

try {
  await open("impact.html");
  assert.deepEqual(await titles(), ["The change · 1", "Direct · 2 + 1 possible", "2 steps · 1", "Tests to run · 1"]);

  await tab.locator(".card.possible").getByRole("button", { name: "jobs.yml" }).click();
  assert.match(await detail(), /possible · configuration.*run: …Total…/s);

  // Code and paths stay text, and secrets are masked.
  await symbol("Render").click();
  assert.ok((await detail()).includes(`"</script><script>document.title='taken'</script><!--{data}"`));
  assert.ok((await detail()).includes("<img src=x>.go:"));
  assert.match(await detail(), /\[masked:github-token\]/);
  assert.equal(await tab.title(), "Impact of Total");
  assert.equal(await tab.locator("img").count(), 0);

  // The keyboard alone finds a symbol, and walks its way back.
  await tab.keyboard.press("/");
  await tab.keyboard.type("testcheck");
  assert.equal(await tab.getByRole("status").innerText(), "1 found");
  await tab.keyboard.press("Enter");
  assert.match(await detail(), /^TestCheckout.*Reached from.*Checkout\(\) }.*The way back.*return Total\(5\)/s);
  await tab.keyboard.press("ArrowLeft");
  assert.equal(await chosen(), "Checkout");
  await tab.keyboard.press("ArrowLeft");
  assert.equal(await chosen(), "Total");
  await tab.keyboard.press("ArrowRight");
  assert.equal(await chosen(), "Checkout");

  const light = await styleOf(tab.locator("body"), "backgroundColor");
  await tab.emulateMedia({ colorScheme: "dark" });
  assert.notEqual(await styleOf(tab.locator("body"), "backgroundColor"), light);

  // The grades differ in more than colour.
  await open("path.html");
  const lines = ["closeAll", "stock", "File.Close"].map((name) => styleOf(symbol(name), "borderLeftStyle"));
  assert.deepEqual(await Promise.all(lines), ["solid", "dashed", "dotted"]);
  assert.match(await detail(), /^File.Close.*resolved · as a value.*inferred by route: a request/s);

  // The page of a diff says what the text does, in its first screen.
  await open("review.html");
  const text = readFileSync(join(folder, "review.txt"), "utf8");
  const head = await tab.locator("header").innerText();
  const shared = [/^Broken: .*/m, /^checkout.go:\d+:\d+: .*/m, /^\d+ impacted.*/m, /^Tests to run: .*/m, /^go test .*/m];
  for (const pattern of shared) {
    const [line] = text.match(pattern);
    assert.ok(head.includes(line), `the head lacks "${line}":\n${head}`);
  }
  assert.ok(await tab.locator("header").evaluate((e) => e.scrollHeight <= e.clientHeight), "the head scrolls");
  const listed = [...text.split("Tests to run:")[1].matchAll(/^\.\/\S+:(Test\w+)/gm)].map((match) => match[1]);
  const drawn = (await tab.locator(".card.test .symbol").allInnerTexts()).filter((name) => name !== "helper");
  assert.equal(listed.length, Number(text.match(/^Tests to run: (\d+)/m)[1]));
  assert.deepEqual(drawn.sort(), listed.sort());
  const changes = [...text.matchAll(/^changed \S+:(\w+) \((\w+)\)/gm)];
  assert.equal(changes.length, 4);
  for (const [, name, kind] of changes) {
    await symbol(name).click();
    assert.match(await detail(), new RegExp(`^${name}\\s+changed: ${kind}.*\\n[-+]`, "s"));
  }

  // A changed symbol has its diff, however far down that is, and its users.
  await symbol("Long").click();
  assert.match(await detail(), /-\s+return n \+ 1\n\+\s+return n \+ 2.*Direct · 1\s+LongAgo/s);

  // The very name is found first, n goes on, and the address keeps the choice.
  await tab.getByRole("searchbox").fill("Ago");
  await tab.keyboard.press("Enter");
  assert.equal(await chosen(), "Ago");
  await tab.keyboard.press("n");
  assert.equal(await chosen(), "LongAgo");
  assert.equal(await tab.getByRole("status").innerText(), "2 of 2");
  await tab.reload();
  assert.equal(await chosen(), "LongAgo");
  await tab.goBack();
  assert.equal(await chosen(), "Ago");

  await open("data.html");
  assert.equal(await tab.title(), "Impact of rates.csv, since HEAD");

  await open("calls.html");
  assert.deepEqual(await titles(), ["Start · 1", "Step 1 · 1", "Step 2 · 1"]);

  // Thousands are folded, and each can still be reached.
  await open("large.html");
  assert.deepEqual(await titles(), ["The change · 1", "Direct · 5000"]);
  const rows = await tab.locator(".symbol").count();
  assert.ok(rows < 100, `${rows} rows`);
  await tab.locator(".more").first().click();
  assert.equal(await tab.locator(".symbol").count(), rows + 50);
  await tab.getByRole("searchbox").fill("User4999");
  await symbol("User4999").click();
  assert.match(await detail(), /func User4999\(\) { core.Hub\(\) }/);

  assert.deepEqual(troubles, []);
} finally {
  await browser.close();
}
