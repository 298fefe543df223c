// A user's session with the packaged extension, in code-server and Chromium. The working
// directory is the shop, and the home folder is new. An error fails the test.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { chromium } from "playwright-core";

const [vsix, codeServer, executablePath, screenshot] = process.argv.slice(2);
const data = join(homedir(), "data");
const folders = ["--user-data-dir", data, "--extensions-dir", join(homedir(), "extensions")];
// code-server runs the first node on the PATH, and needs the one that it came with.
const env = { ...process.env, PATH: dirname(codeServer) + delimiter + process.env.PATH, EXTENSIONS_GALLERY: "{}" };

function configure(settings) {
  mkdirSync(join(data, "Machine"), { recursive: true });
  writeFileSync(join(data, "Machine", "settings.json"), JSON.stringify(settings));
}

function prepare() {
  // Extensions get the PATH of a login shell.
  env.OWN_PATH = env.PATH;
  writeFileSync(join(homedir(), ".profile"), 'export PATH="$OWN_PATH"\n');
  mkdirSync(join(data, "User"), { recursive: true });
  writeFileSync(
    join(data, "User", "settings.json"),
    JSON.stringify({
      "chat.mcp.gallery.enabled": false,
      "editor.minimap.enabled": false,
      "editor.occurrencesHighlight": "off",
      "extensions.autoCheckUpdates": false,
      "extensions.ignoreRecommendations": true,
      "files.autoSave": "off",
      "git.enabled": false,
      "telemetry.telemetryLevel": "off",
      "workbench.colorTheme": "Dark Modern",
      "workbench.secondarySideBar.defaultVisibility": "hidden",
      "workbench.startupEditor": "none",
    }),
  );
  configure({ "ripple.path": "no-such-ripple" });
  execFileSync(codeServer, [...folders, "--install-extension", vsix], { env });
}

/** Returns the address that a starting code-server prints. */
function address(server) {
  return new Promise((resolve, reject) => {
    let output = "";
    server.once("exit", () => reject(new Error(`code-server ended: ${output}`)));
    server.stdout.on("data", (chunk) => {
      const found = /listening on (http:\S+)/.exec((output += chunk));
      if (found) resolve(found[1]);
    });
  });
}

async function session(page) {
  const see = (selector, hasText) => page.locator(selector, { hasText }).first().waitFor();
  const lens = (title) => page.locator(".codelens-decoration a", { hasText: title }).first();
  const command = async (name) => {
    await page.keyboard.press("F1");
    await page.locator(".quick-input-box input").fill(`>${name}`);
    await page.locator(".quick-input-list .monaco-list-row", { hasText: name }).first().click();
  };

  await page.locator(".explorer-item", { hasText: "price.go" }).dblclick();
  await see(".notification-toast", "go install ./cmd/ripple");
  configure({});
  await lens("2 callers · 3 impacted · 1 test").waitFor();
  await command("Notifications: Clear All Notifications");

  await page.locator(".view-line", { hasText: "net / 5" }).click();
  await page.keyboard.press("Control+End");
  await page.keyboard.insertText("\nfunc Quote(item Item) int { return Total([]Item{item}) }\n");
  await page.keyboard.press("Control+s");
  await lens("● new · 0 callers · 1 impacted · 0 tests").waitFor();

  await lens("3 callers · 4 impacted · 1 test").click();
  await see(".peekview-widget .peekview-title", "(5)");
  await page.locator(".peekview-widget .monaco-list-row", { hasText: "checkout.go" }).click();
  await page.locator(".peekview-widget .monaco-list-row", { hasText: "due := Total(items)" }).click();
  await see(".peekview-widget .view-line", "balance - due");
  if (screenshot) {
    await page.mouse.move(0, 0);
    await page.waitForTimeout(1000);
    await page.locator(".part.editor").screenshot({ path: screenshot });
  }
  await page.keyboard.press("Escape");

  await page.locator(".view-line", { hasText: "net := 0" }).click();
  await page.keyboard.press("Control+.");
  await see(".action-widget", "open the impact report");
  await page.keyboard.press("Enter");
  await see(".tab.active", "impact.txt");

  await command("MCP: List Servers");
  await page.locator(".quick-input-list .monaco-list-row", { hasText: "ripple" }).click();
  await page.locator(".quick-input-list .monaco-list-row", { hasText: "Start Server" }).click();
  await see(".part.panel .view-line", /Discovered\s\d+\stools/);
}

prepare();
const quiet = ["--disable-telemetry", "--disable-update-check", "--disable-workspace-trust", "--disable-proxy"];
const server = spawn(codeServer, [...folders, ...quiet, "--auth", "none", "--bind-addr", "127.0.0.1:0", "."], {
  env,
  detached: true,
  stdio: ["ignore", "pipe", "ignore"],
});
const ended = once(server, "exit");
let browser, page;
try {
  const url = await address(server);
  browser = await chromium.launch({
    executablePath,
    chromiumSandbox: process.getuid?.() !== 0,
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--no-first-run",
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ],
  });
  page = await browser.newPage({ viewport: { width: 1200, height: 880 }, deviceScaleFactor: screenshot ? 2 : 1 });
  page.setDefaultTimeout(90_000);
  await page.goto(url);
  await session(page);
} catch (error) {
  const path = join(tmpdir(), "ripple-vscode-failure.png");
  await page?.screenshot({ path }).then(() => console.error(`The window is in ${path}.`));
  throw error;
} finally {
  await browser?.close();
  process.kill(-server.pid); // with its extension host, and so ripple
  await ended;
}
