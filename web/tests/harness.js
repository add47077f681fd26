// Starts a browser and the workbench. The browser is Firefox if FIREFOX names it, and otherwise
// Chromium, from CHROMIUM or the PATH. The workbench is the one-file page that TILTWISE_PAGE names,
// or else the server of the binary that TILTWISE names.

/** @import { BrowserContextOptions, Page } from "playwright-core" */
import assert from "node:assert/strict";
import { execSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { readFile, readdir, rm, stat } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { inflateRawSync } from "node:zlib";
import { chromium, firefox } from "playwright-core";

/** No search of it ends within a test. */
export const HARD = `motion: step\ngoal: cover\n
RGBY.#..ybgr\nGBYR..#.rybg\n.#..#....#..\nBYRG...#gryb\nYRGB.#..bgry\n..#...#...#.\n#...#...#...\n..#....#...#\n`;
export const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };
export const isFirefox = Boolean(process.env.FIREFOX);
export const isServed = !process.env.TILTWISE_PAGE;
const PATIENCE_MILLISECONDS = 20_000;
const downloadsPath = mkdtempSync(join(tmpdir(), "tiltwise-"));
process.on("exit", () => rmSync(downloadsPath, { recursive: true, force: true }));

/** @param {string[]} words */
async function serve(...words) {
  const server = spawn(process.env.TILTWISE ?? "tiltwise", ["serve", ...words], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  process.on("exit", () => server.kill());
  const [address] = await once(createInterface(server.stdout), "line");
  return { address, server };
}

function launch() {
  if (isFirefox) {
    // An ordinary Firefox, by WebDriver BiDi. Playwright 1.65 sends a command that its ESR lacks.
    return firefox.launch({
      channel: "moz-firefox",
      downloadsPath,
      executablePath: process.env.FIREFOX,
      firefoxUserPrefs: { "dom.events.testing.asyncClipboard": true },
    });
  }
  const executablePath = process.env.CHROMIUM ?? execSync("command -v chromium").toString().trim();
  return chromium.launch({ executablePath });
}

/** @param {string[]} words For the server, such as a file to open. */
export async function start(...words) {
  const file = process.env.TILTWISE_PAGE;
  const served = file ? null : await serve("--port", "0", ...words);
  const address = served?.address ?? pathToFileURL(file ?? "").href;
  let server = served?.server;
  const browser = await launch();
  return {
    /** Ends the server, and gives a function that starts it again at the same address. */
    async stopServer() {
      assert(server);
      server.kill();
      await once(server, "exit");
      return async () => ({ server } = await serve("--port", new URL(address).port, ...words));
    },
    /**
     * Runs `use` on a fresh page, which may neither fail nor reach for the network.
     * @param {(user: User) => Promise<void>} use
     * @param {BrowserContextOptions} [options]
     */
    async visit(use, options) {
      const context = await browser.newContext({
        viewport: { width: 1360, height: 860 },
        permissions: isFirefox ? [] : ["clipboard-read", "clipboard-write"],
        ...options,
      });
      const page = await context.newPage();
      /** @type {string[]} */
      const faults = [];
      page.setDefaultTimeout(PATIENCE_MILLISECONDS);
      page.on("pageerror", (error) => faults.push(error.message));
      page.on("dialog", (dialog) => faults.push(dialog.message()));
      page.on(
        "console",
        (message) => /Content Security/.test(message.text()) && faults.push(message.text()),
      );
      page.on("request", (request) => {
        const url = request.url();
        const isOwn = server ? url.includes(address) : request.isNavigationRequest();
        if (!isOwn && !url.startsWith("blob:")) faults.push(url);
      });
      await page.goto(address);
      const user = new User(page);
      await user.sees("#par", /\d/);
      await use(user).finally(() => context.close());
      assert.deepEqual(faults, []);
    },
    async stop() {
      await browser.close();
      server?.kill();
    },
  };
}

/** The address, with its level unpacked as the manual says. @param {string} address */
export function unpacked(address) {
  const packed = new URLSearchParams(new URL(address).hash.slice(1)).get("level") ?? "";
  return `${address} ${packed && inflateRawSync(Buffer.from(packed, "base64url"))}`;
}

export class User {
  /** @param {Page} page */
  constructor(page) {
    this.page = page;
  }

  /**
   * @param {() => Promise<string> | string} read
   * @param {RegExp} wanted
   */
  async waitsFor(read, wanted) {
    const deadline = Date.now() + PATIENCE_MILLISECONDS;
    let seen;
    while (!wanted.test((seen = await read())) && Date.now() < deadline) {
      await this.page.waitForTimeout(20);
    }
    assert.match(seen, wanted);
  }

  /**
   * @param {string} selector
   * @param {RegExp} wanted
   */
  sees(selector, wanted) {
    const element = this.page.locator(selector);
    return this.waitsFor(
      () => (selector === "#text" ? element.inputValue() : element.innerText()),
      wanted,
    );
  }

  /** Waits for the pack's list, as a line of number, title, par and difficulty for each level. @param {RegExp} wanted */
  seesList(wanted) {
    const rows = this.page.locator("#list li");
    const read = async () =>
      (await rows.allInnerTexts()).map((row) => row.replace(/\s+/g, " ").trim());
    return this.waitsFor(async () => (await read()).join("\n"), wanted);
  }

  /** Reloads the page, once its address has caught up with what it shows. @param {RegExp} address */
  async reloads(address) {
    await this.waitsFor(
      async () => unpacked(await this.page.evaluate(() => location.href)),
      address,
    );
    await this.page.reload();
  }

  /** @param {string[]} keys */
  async presses(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  /**
   * Replaces what a field holds. In Firefox, `fill` would add to a number.
   * @param {string} selector
   * @param {string} text
   */
  async types(selector, text) {
    await this.page.locator(selector).press("ControlOrMeta+a");
    await this.page.keyboard.type(text);
  }

  /** Puts a text on the real clipboard. @param {string} text */
  async copies(text) {
    await this.page.evaluate((contents) => navigator.clipboard.writeText(contents), text);
  }

  /** @param {string} text */
  async pastes(text) {
    await this.copies(text);
    await this.presses("Escape", "ControlOrMeta+v");
  }

  /**
   * The point of the screen at a row and a column of the board, which may have fractions.
   * @param {number} row
   * @param {number} column
   */
  async finds(row, column) {
    // In one step, since the page may draw the board anew at any moment.
    const floor = await this.page.evaluate(() =>
      document.querySelector("#ground > defs + *")?.getBoundingClientRect().toJSON(),
    );
    const columns = Number(await this.page.locator("#width").inputValue());
    assert(floor);
    const side = floor.width / columns;
    return /** @type {const} */ ([floor.x + (column + 0.5) * side, floor.y + (row + 0.5) * side]);
  }

  /** Drags over cells, or clicks one. @param {[number, number][]} cells */
  async drags(...cells) {
    await this.page.mouse.move(...(await this.finds(...cells[0])));
    await this.page.mouse.down();
    for (const cell of cells.slice(1)) await this.page.mouse.move(...(await this.finds(...cell)));
    await this.page.mouse.up();
  }

  /** Clicks a button that downloads, and gives the file's contents. @param {string} name */
  async downloads(name) {
    if (isFirefox) return this.#findsDownload(name);
    const [file] = await Promise.all([this.page.waitForEvent("download"), this.clicks(name)]);
    return readFile(await file.path());
  }

  /** Firefox tells of no download, so this watches its folder. @param {string} name */
  async #findsDownload(name) {
    await this.clicks(name);
    let path = "";
    const size = async () => {
      const names = await readdir(downloadsPath);
      if (names.length !== 1 || names[0].endsWith(".part")) return "0";
      return String((await stat((path = join(downloadsPath, names[0]))).catch(() => null))?.size);
    };
    await this.waitsFor(size, /^[1-9]/);
    return readFile(path).finally(() => rm(path));
  }

  /** @param {string} name */
  clicks(name) {
    return this.page
      .getByRole("button", { name, exact: true })
      .filter({ visible: true })
      .last()
      .click();
  }
}
