// What a program can and cannot do in the practice page.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createReadStream } from "node:fs";
import { createServer } from "node:http";
import { after, test } from "node:test";
import { isFirefox } from "./harness.js";
import { JAVASCRIPT, PAGE, PYTHON, startPractice } from "./learner.js";

/** A web host with the page, which notes every other request. @type {string[]} */
const requests = [];
const host = createServer(({ url = "" }, reply) => {
  if (url === "/") return createReadStream(PAGE).pipe(reply.setHeader("Content-Type", "text/html"));
  requests.push(url);
  reply.end();
});
await once(host.listen(0, "127.0.0.1"), "listening");
const { port } = /** @type {import("node:net").AddressInfo} */ (host.address());
const address = `http://127.0.0.1:${port}/`;
const { visit, stop } = await startPractice(address);
after(() => stop().finally(() => host.close()));

/** The learner's own board, at first. */
const BOARD = "4 6\n######\n#R..O#\n#.B#.#\n######\n";

test("Python reads its input in every usual way", () =>
  visit(async (user) => {
    for (const source of [
      "for _ in range(5): print(input())",
      "for line in iter(sys.stdin.readline, ''): sys.stdout.write(line)",
      "sys.stdout.buffer.write(sys.stdin.buffer.read())",
      "print(*open(0), sep='', end='')",
      "out = open(1, 'w'); out.write(open('/dev/stdin').read())",
      "os.write(1, os.read(0, os.fstat(0).st_size))",
      "chain = ()\nfor _ in range(50000): chain = (chain,)\nwrite = open(1, 'w').write; write(sys.stdin.read())",
      "print(sys.stdin.read(), end=''); exit(); print(1)",
      "sys.setrecursionlimit(10**6); f = lambda n: f(n - 1) if n else sys.stdin.read(); print(f(10**5), end='')",
      "import threading; threading.stack_size(1 << 26); threading.Thread(target=lambda: print(sys.stdin.read(), end='')).start()",
    ]) {
      assert.equal(await user.tries("a.py", `import os, sys\n${source}`), BOARD, source);
      await user.sees("#trial-verdict", /^Wrong answer/);
    }
  }));

test("JavaScript reads its input in every usual way", () =>
  visit(async (user) => {
    const lines = 'const lines = require("readline").createInterface({ input: process.stdin });';
    for (const source of [
      'process.stdout.write(require("fs").readFileSync("/dev/stdin").toString());',
      'console.log(require("node:fs").readFileSync(0, "utf8").trim()); process.exit(); console.log(1);',
      `${lines} const all = []; lines.on("line", (it) => all.push(it)).on("close", () => console.log(all.join("\\n")));`,
      `${lines} (async () => { for await (const line of lines) console.log("%s", line); })();`,
      'let all = ""; process.stdin.on("data", (it) => (all += it)).on("end", () => process.stdout.write(all));',
      'const it = setInterval(() => (clearInterval(it), console.log(new TextDecoder().decode(require("fs").readFileSync(0)).trim())));',
      'import { readFileSync } from "fs"; await 1; console.log(structuredClone(readFileSync(0, "utf8").trim()));',
    ]) {
      assert.equal(await user.tries("a.js", source), BOARD, source);
      await user.sees("#trial-verdict", /^Wrong answer/);
    }
    assert.equal(
      await user.tries("a.js", "console.log([1], new Set('a'))"),
      "[ 1 ] Set(1) { 'a' }\n",
    );
  }));

test("nothing of one test is left for the next", () =>
  visit(async (user) => {
    const python = `import builtins, collections, os, sys
assert not (hasattr(builtins, "was") or hasattr(collections, "was") or os.path.exists("was"))
assert sys.getrecursionlimit() == 1000 and "was" not in globals()
was = builtins.was = collections.was = open("was", "w")
assert not any(os.access(it, os.W_OK) for it in ["/", "/lib", "/home", "/lib/harness.py"])
sys.setrecursionlimit(5000)
${PYTHON}sys.stdout.close()`;
    assert.equal(await user.submits("a.py", python), "accepted");
    const javascript = `if (globalThis.was || [].was) throw 1;\nwas = Array.prototype.was = 1;\n${JAVASCRIPT}`;
    assert.equal(await user.submits("a.js", javascript), "accepted");
  }));

test("an error points at its line", () =>
  visit(async (user) => {
    for (const [name, source, verdict] of [
      ["a.py", "x = 1\nif HERE\n", /^Compile error/],
      ["a.py", "def f():\n    return [][0]  # HERE\nf()", /IndexError/],
      [
        "a.py",
        "import functools, sys\nsys.setrecursionlimit(10**6)\nf = functools.cache(lambda n: f(n + 1))  # HERE\nf(0)",
        /far smaller stack/,
      ],
      ["a.js", "let x = 1;\nlet HERE = (;\n", /^Compile error/],
      ["a.js", "(async () => {\n  await 1;\n  null.HERE;\n})();", /TypeError/],
      ["a.js", "\nconst HERE = () => [1].map(HERE);\nHERE();", /far smaller stack/],
      ["a.py", "#include <cstdio>\nint main() { HERE; }", /choose Others/],
    ]) {
      await user.tries(String(name), String(source));
      await user.sees("#trial-verdict", /** @type {RegExp} */ (verdict));
      await user.sees(".is-faulty", /HERE/);
    }
  }));

test("what a program prints stays text, and all of it shows", () =>
  visit(async (user) => {
    const markup = "<img src=/x onerror=alert(1)></pre><script>alert(1)</script>";
    assert.equal(
      await user.tries("a.py", `print("${markup}\\x1b\\u202e")`),
      `${markup}\\u{1b}\\u{202e}\n`,
    );
    await user.submits("a.py", `input()\nraise Exception("${markup}")`);
    assert((await user.page.innerText("#verdict")).includes(markup));
    const numbers = Array.from({ length: 100_000 }, (_, number) => `${number}\n`).join("");
    const source = "import sys\nfor i in range(100000): print(i); print(i, file=sys.stderr)";
    assert.equal(await user.tries("a.py", source), numbers);
    assert.equal(await user.page.textContent("#stderr"), numbers);
  }));

test("the page stays usable while a program never ends, and that can be stopped", () =>
  visit(async (user) => {
    await user.opens("a.js", "for (;;) try { for (;;); } catch {}");
    await user.page.click("#run-samples");
    await user.clicks("Tilt right");
    await user.sees("#notice", /^Solved in 1 move/);
    await user.clicks("Stop");
    await user.sees("#status", /^Stopped/);
    await user.runs("run-samples");
    await user.sees("#trial-verdict", /^Time limit exceeded/);
    // Python does not notice the time while it sleeps.
    await user.tries("a.py", "import time\ntime.sleep(999)");
    await user.sees("#trial-verdict", /^Time limit exceeded/);
    assert.equal(await user.submits("a.py", PYTHON), "accepted");
  }));

test("a program reaches neither the network nor the worker's globals", () =>
  visit(async (user) => {
    const python = `import socket, urllib.request
for attempt in [
    lambda: __import__("js"),
    lambda: __import__("pyodide_js"),
    lambda: urllib.request.urlopen("${address}python"),
    lambda: socket.create_connection(("127.0.0.1", ${port})),
]:
    try:
        attempt()
    except Exception:
        print("refused")`;
    assert.equal(await user.tries("a.py", python), "refused\n".repeat(4));
    const names = "fetch XMLHttpRequest WebSocket indexedDB postMessage importScripts self host";
    const javascript = `console.log("${names}".split(" ").filter((it) => it in globalThis).length)`;
    assert.equal(await user.tries("a.js", javascript), "0\n");
    assert.deepEqual(requests, []);
  }));

test(
  "a program that had the worker's globals would still reach nothing",
  { skip: isFirefox && "its workers cannot be driven" },
  async () => {
    /** @param {string} url */
    const attempts = (url) => {
      const request = new XMLHttpRequest();
      const all = [
        () => indexedDB.open("tiltwise"),
        () => (request.open("GET", url, false), request.send()),
      ];
      const isRefused = (/** @type {() => unknown} */ attempt) => {
        try {
          attempt();
          return false;
        } catch {
          return true;
        }
      };
      return [self.origin, ...all.map(isRefused)];
    };
    const done = visit(async (user) => {
      const worker = user.page.workers().find((it) => it.url().startsWith("data:"));
      assert.deepEqual(await worker?.evaluate(attempts, `${address}worker`), ["null", true, true]);
    });
    // The harness notes a request even if the browser refuses to send it.
    await assert.rejects(done, { actual: [`${address}worker`] });
    assert.deepEqual(requests, []);
  },
);
