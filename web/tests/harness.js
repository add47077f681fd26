// Starts a browser and the workbench. The browser is Firefox if FIREFOX names it, and otherwise
// Chromium, from CHROMIUM or the PATH. The workbench is the one-file page that TILTWISE_PAGE names,
// or else the server of the binary that TILTWISE names.

/** @import { BrowserContextOptions, Page } from "playwright-core" */
import assert from "node:assert/strict";
import { execSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { readFile, readdir, rm, stat, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { deflateRawSync, inflateRawSync } from "node:zlib";
import { chromium, firefox } from "playwright-core";

/** No search of it ends within a test. */
export const HARD = `motion: step\ngoal: cover\n
RGBY.#..ybgr\nGBYR..#.rybg\n.#..#....#..\nBYRG...#gryb\nYRGB.#..bgry\n..#...#...#.\n#...#...#...\n..#....#...#\n`;
/** It is won in two moves, by DR or RD. */
export const OPEN = "title: Open\ngoal: cover\n\nR...\n....\n...r\n";
export const LEVELS = [
  "; About one\ntitle: One\ngoal: cover\n\nR..\n..r\n",
  "; About two\ntitle: Two\ngoal: cover\n\nR.r\n",
  "title: Three\ngoal: cover\n\nR.#\n...\nr#.\n; About three\n",
];
export const PACK = LEVELS.join("---\n");
export const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };
export const isFirefox = Boolean(process.env.FIREFOX);
/** For a test that needs the server. */
export const SERVED = { skip: Boolean(process.env.TILTWISE_PAGE) && "it needs the server" };
const PATIENCE_MILLISECONDS = 20_000;
/** A test that does not wait for the engine then fails every time, not once in a while. */
const DELAY_MILLISECONDS = Number(process.env.TILTWISE_DELAY ?? 0);
/** A folder for a test's files. */
export const scratch = mkdtempSync(join(tmpdir(), "tiltwise-"));
const downloadsPath = mkdtempSync(join(scratch, "downloads"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

/** Holds back each of the engine's replies, whether it is served or in a worker. @param {number} delay */
function slowEngine(delay) {
  const wait = () => new Promise((wake) => setTimeout(wake, delay));
  const [{ fetch: send }, { postMessage }] = [window, Worker.prototype];
  window.fetch = (...request) => wait().then(() => send(...request));
  Worker.prototype.postMessage = function (/** @type {unknown} */ message) {
    wait().then(() => postMessage.call(this, message));
  };
}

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
  const { visit, stop } = await browse(address, User, Boolean(served));
  return {
    visit,
    /** Ends the server, and gives a function that starts it again at the same address. */
    async stopServer() {
      assert(server);
      server.kill();
      await once(server, "exit");
      return async () => ({ server } = await serve("--port", new URL(address).port, ...words));
    },
    async stop() {
      await stop();
      server?.kill();
    },
  };
}

/**
 * Starts a browser for the page at an address.
 * @template {User} T
 * @param {string} address
 * @param {new (page: Page, opensTab: (url?: string) => Promise<T>) => T} Person
 * @param {boolean} isServed Whether the page may ask its own server.
 */
export async function browse(address, Person, isServed) {
  const browser = await launch();
  return {
    /**
     * Runs `use` on a fresh page, which may neither fail nor reach for the network.
     * @param {(user: T) => Promise<void>} use
     * @param {BrowserContextOptions & { script?: () => void, first?: string }} [settings] With a
     * script to run before each page, and another address to open.
     */
    async visit(use, { script, first, ...options } = {}) {
      const context = await browser.newContext({
        viewport: { width: 1360, height: 860 },
        permissions: isFirefox ? [] : ["clipboard-read", "clipboard-write"],
        ...options,
      });
      /** @type {string[]} */
      const faults = [];
      /** @returns {Promise<T>} */
      const newTab = async (url = address) => {
        const page = await context.newPage();
        const user = new Person(page, newTab);
        page.setDefaultTimeout(PATIENCE_MILLISECONDS);
        page.on("pageerror", (error) => faults.push(error.message));
        page.on("dialog", (dialog) => {
          if (dialog.type() === "beforeunload") user.prompts += 1;
          else faults.push(dialog.message());
          return dialog.accept();
        });
        page.on(
          "console",
          (message) => /Content Security/.test(message.text()) && faults.push(message.text()),
        );
        page.on("request", (request) => {
          const asked = request.url();
          const isOwn = isServed ? asked.includes(address) : request.isNavigationRequest();
          if (!isOwn && !/^(blob|data):/.test(asked)) faults.push(asked);
        });
        await page.goto(url);
        await user.isReady();
        return user;
      };
      if (DELAY_MILLISECONDS) await context.addInitScript(slowEngine, DELAY_MILLISECONDS);
      if (script) await context.addInitScript(script);
      const user = await newTab(first);
      if (!first) await user.hasSettled();
      await use(user).finally(() => context.close());
      assert.deepEqual(faults, []);
    },
    stop: () => browser.close(),
  };
}

/** A link to a level, as the manual says to make one. @type {(text: string, rest?: string) => string} */
export const linkTo = (text, rest = "") =>
  `#v=1&level=${deflateRawSync(text).toString("base64url")}${rest}`;

/** The address, with its level unpacked as the manual says. @param {string} address */
export function unpacked(address) {
  const packed = new URLSearchParams(new URL(address).hash.slice(1)).get("level") ?? "";
  return `${address} ${packed && inflateRawSync(Buffer.from(packed, "base64url"))}`;
}

export class User {
  /** How often the page has asked before it was left. */
  prompts = 0;
  /** The name of the last file that was downloaded. */
  fileName = "";

  /**
   * @param {Page} page
   * @param {(url?: string) => Promise<User>} opensTab In the same browser.
   */
  constructor(page, opensTab) {
    this.page = page;
    this.opensTab = opensTab;
  }

  /** Waits until the page has opened a level. */
  async isReady() {
    await this.page.waitForFunction(() => history.state?.place);
    await this.sees("#title", /^(?!tiltwise$)./);
  }

  /** Waits until the page has done what it does unasked. */
  hasSettled() {
    return this.sees("#par", /\d/);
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

  /** Waits until every change is made and stored, and the address has the open level. */
  async isKept() {
    const read = async () => {
      const { href, text, isKept } = await this.page.evaluate(() => ({
        href: location.href,
        text: /** @type {HTMLTextAreaElement} */ (document.getElementById("text")).value,
        isKept: document.body.matches("[data-store=kept]:not([data-busy])"),
      }));
      return String(isKept && unpacked(href).endsWith(text));
    };
    await this.waitsFor(read, /true/);
  }

  async reloads() {
    await this.isKept();
    await this.page.reload();
    await this.isReady();
  }

  /** Closes the tab, and gives a new one. */
  async reopens() {
    await this.isKept();
    const other = await this.opensTab();
    await this.page.close();
    return other;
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
    this.fileName = file.suggestedFilename();
    return readFile(await file.path());
  }

  /** Firefox tells of no download, so this watches its folder. @param {string} name */
  async #findsDownload(name) {
    await this.clicks(name);
    let path = "";
    const size = async () => {
      const names = await readdir(downloadsPath);
      if (names.length !== 1 || names[0].endsWith(".part")) return "0";
      return String(
        (await stat((path = join(downloadsPath, (this.fileName = names[0])))).catch(() => null))
          ?.size,
      );
    };
    await this.waitsFor(size, /^[1-9]/);
    return readFile(path).finally(() => rm(path));
  }

  /**
   * Drops files on the page.
   * @param {Record<string, string>} files The text of each, by its name.
   */
  drops(files) {
    return this.page.evaluate((entries) => {
      const dataTransfer = new DataTransfer();
      for (const [name, text] of entries) dataTransfer.items.add(new File([text], name));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    }, Object.entries(files));
  }

  /** Clicks a button that copies a link, and gives that. @param {string} name */
  async copiesLink(name) {
    await this.copies("");
    await this.clicks(name);
    const read = () => this.page.evaluate(() => navigator.clipboard.readText());
    await this.waitsFor(read, /#/);
    return read();
  }

  /**
   * Saves the open pack as a page, and opens that from disk.
   * @param {string} name
   * @param {boolean} isHomework
   */
  async opensSavedPage(name, isHomework) {
    await this.clicks("Share");
    await this.clicks("Save as a page");
    await this.page.fill("#page-name", name);
    await this.page.setChecked("#homework", isHomework);
    const contents = await this.downloads("Save");
    const file = join(mkdtempSync(join(scratch, "copy")), "my pack.html");
    await writeFile(file, contents);
    const address = pathToFileURL(file).href;
    await this.page.goto(address);
    await this.isReady();
    return { address, text: String(contents) };
  }

  /** The open pack, as Save gives it. */
  async saves() {
    return String(await this.downloads("Save"));
  }

  /** @param {string} titles Those of the pack's list, with commas between them. */
  seesTitles(titles) {
    const read = async () => String(await this.page.locator("#list .title").allInnerTexts());
    return this.waitsFor(read, new RegExp(`^${titles}$`));
  }

  /** Waits for the names of the packs in the menu, one on each line. @param {RegExp} wanted */
  seesPacks(wanted) {
    const groups = this.page.locator("#levels optgroup");
    const read = () => groups.evaluateAll((all) => all.map((it) => it.getAttribute("label")));
    return this.waitsFor(async () => (await read()).join("\n"), wanted);
  }

  /** @param {number} milliseconds */
  slowsEngine(milliseconds) {
    return this.page.evaluate(slowEngine, milliseconds);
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
