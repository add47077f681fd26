// The server's routes and their replies. The page holds no rules: the server plays every move.

/**
 * @typedef {[number, number]} Pair
 * @typedef {"U" | "D" | "L" | "R"} Move
 * @typedef {{ seconds: number, place: Pair, size: number }} Pose
 * @typedef {{ item: number | string, seconds: number }} Change An item's index if it goes, or its markup if it comes.
 * @typedef {{ seconds: number, isSteady: boolean, glides: Pose[][], changes: Change[] }} Motion
 * @typedef {{ title: string | null, text: string }} Listed
 * @typedef {{ name: string, levels: Listed[] }} Pack
 * @typedef {{ shelves: Pack[], first: number, presets: string[], templates: string[] }} Opening
 * @typedef {{ line: number, column: number, cause: string }} Fault
 * @typedef {{ kind: string, family: string, variant: string | null, title: string, icon: string }} Brush
 * @typedef {{ text: string, fault: Fault | null, scene: Scene | null, pack: Listed[], isCut: boolean }} Reading
 * @typedef {{ status: "solved", moves: string } | { status: "unsolvable" } | { status: "unknown", atLeast: number }} Par
 * @typedef {{ kind: "wall" | "piece" | "fault", cell: Pair, side?: number }} Part
 * @typedef {{ depth: number, toWin: number | null, next: (number | "stays" | "loses")[] }} GraphNode
 * @typedef {{ par: Par | null, analysis?: Analysis, unfinished?: string }} Study
 * @typedef {{ move: Move | null, isStuck: boolean, text: string }} Advice
 * @typedef {{ waiting?: boolean, depth?: number, positions?: number, par?: Par }} Progress
 */

/**
 * @typedef {object} Frame The board after some moves.
 * @property {string} markup Two SVG groups: the items, such as pickups and shut doors, and the pieces.
 * @property {number} pieces
 * @property {string} spoken
 * @property {{ isWon: boolean, text: string } | null} ending
 * @property {boolean} [isIdle] The last move changed nothing.
 * @property {Motion} [motion] What the last move did to the frame before.
 */

/**
 * @typedef {object} Scene A level, ready to show.
 * @property {number} width
 * @property {number} height
 * @property {number} cell The side of a cell, in the units of the markup.
 * @property {number} margin
 * @property {string} definitions
 * @property {string} ground
 * @property {Frame} start
 * @property {string} goal
 * @property {string} rules
 * @property {Record<string, string>} settings
 * @property {string[]} warnings
 * @property {boolean} isSwarm
 * @property {Brush[]} brushes
 * @property {string[]} cellNames
 * @property {{ text: string, unpaired: Pair[] }} [sketch] It cannot be played until these portals are in pairs.
 */

/**
 * @typedef {object} Analysis
 * @property {string} solutions How many are shortest, in digits.
 * @property {number} positions
 * @property {number} depth
 * @property {number[]} bars The positions at each depth, or in each group of depths.
 * @property {number} depthsPerBar
 * @property {number} dead
 * @property {string | null} deadEnd
 * @property {number | null} difficulty
 * @property {number} luck
 * @property {Part[]} idle
 * @property {number} untested
 * @property {GraphNode[] | null} nodes
 */

/** In the order in which the server numbers them. @type {Move[]} */
export const MOVES = ["U", "D", "L", "R"];

const GONE = "the server does not answer: is `tiltwise serve` still running?";

/**
 * @param {string} route
 * @param {object} request
 * @param {AbortSignal} [signal]
 */
export async function post(route, request, signal) {
  const body = request instanceof Blob ? request : JSON.stringify(request);
  const response = await fetch(`api/${route}`, { method: "POST", body, signal }).catch(() => {
    signal?.throwIfAborted();
    throw new Error(GONE);
  });
  if (!response.ok) throw new Error((await response.json()).error);
  return response;
}

/**
 * @param {string} route
 * @param {object} request
 * @returns {Promise<any>}
 */
export async function ask(route, request) {
  return (await post(route, request)).json();
}

/**
 * Follows a search to its answer. Aborting ends the search on the server too.
 * @param {string} route
 * @param {object} request
 * @param {AbortSignal} signal
 * @param {(line: Progress) => void} [onProgress]
 * @returns {Promise<any>}
 */
export async function search(route, request, signal, onProgress) {
  const { body } = await post(route, request, signal);
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  let [rest, last] = ["", /** @type {{ answer?: unknown, error?: string }} */ ({})];
  for (let piece; (piece = (await reader?.read())?.value);) {
    signal.throwIfAborted();
    const lines = (rest + piece).split("\n");
    rest = lines.pop() ?? "";
    for (const line of lines.map((text) => JSON.parse(text))) {
      if ("answer" in line || "error" in line) last = line;
      else onProgress?.(line);
    }
  }
  signal.throwIfAborted();
  if (!last.answer) throw new Error(last.error ?? GONE);
  return last.answer;
}

/** A series of searches in which each new one aborts the one before. */
export class Latest {
  #controller = new AbortController();

  /** Ends the last search, and gives the signal for the next. */
  renew() {
    this.#controller.abort();
    this.#controller = new AbortController();
    return this.#controller.signal;
  }
}
