// The engine's calls and their replies. The page holds no rules: the engine plays every move. It
// runs in `tiltwise serve`, or in the workers of a page that has it inside.

/** @import { Pack } from "./packs.js" */
import { language, words } from "./messages.js";
import { isHomework } from "./saved.js";
import { server } from "./server.js";
import { hasEngine, startWorkers } from "./workers.js";

/**
 * @typedef {[number, number]} Pair
 * @typedef {"U" | "D" | "L" | "R"} Move
 * @typedef {{ seconds: number, place: Pair, size: number }} Pose
 * @typedef {{ item: number | string, seconds: number }} Change An item's index if it goes, or its markup if it comes.
 * @typedef {{ seconds: number, isSteady: boolean, glides: Pose[][], changes: Change[] }} Motion
 * @typedef {{ packs: Pack[], first: number, presets: string[], templates: string[] }} Opening
 * @typedef {{ cause: string, line?: number, column?: number, isMaze?: boolean }} Fault
 * @typedef {{ kind: string, family: string, variant: string | null, title: string, icon: string }} Brush
 * @typedef {{ text: string, fault: Fault | null, scene: Scene | null, isSeveral: boolean }} Reading
 * @typedef {{ status: "solved", moves: string } | { status: "unsolvable" } | { status: "unknown", lower_bound: number }} Par As in `solve --json`.
 * @typedef {{ kind: "wall" | "piece" | "tile" | "fault", cell: Pair, side?: number }} Part
 * @typedef {{ depth: number, toWin: number | null, next: (number | "stays" | "loses")[] }} GraphNode
 * @typedef {{ par: Par | null, solutions?: number | null, count?: number | null, analysis?: Analysis | null, depthsPerBar?: number, nodes?: GraphNode[] | null, unfinished?: string | null, plan?: string }} Study A plan need not be shortest.
 * @typedef {{ par: Par | null, difficulty?: number | null, limit?: number | null, isFaulty?: boolean }} Rating
 * @typedef {{ move: Move | null, isStuck: boolean, text: string }} Advice
 * @typedef {{ text: string, cells: Pair[], isUnconnected: boolean }} Obstacle Why a swarm cannot be gathered.
 * @typedef {{ waiting?: boolean, depth?: number, positions?: number, par?: Par }} Progress
 */

/**
 * @typedef {object} Frame The board after some moves.
 * @property {number} [at] How many moves that is.
 * @property {string} markup Two SVG groups: the items, such as pickups and shut doors, and the pieces.
 * @property {number} pieces
 * @property {string} spoken
 * @property {{ isWon: boolean, text: string } | null} ending
 * @property {boolean} [isIdle] The last move changed nothing.
 * @property {Motion} [motion] What the last move did to the frame before.
 */

/**
 * @typedef {object} Scene A level, ready to show.
 * @property {string} level As the engine writes it.
 * @property {number} width
 * @property {number} height
 * @property {number} cell The side of a cell, in the units of the markup.
 * @property {number} margin
 * @property {string} definitions
 * @property {string} ground
 * @property {Frame} start
 * @property {string} goal
 * @property {{ icon: string | null, text: string }[]} notes A sentence for each kind of tile.
 * @property {string} rules
 * @property {Record<string, string>} settings
 * @property {string[]} warnings
 * @property {string[]} pixelWarnings What a PNG or a GIF of it would lack.
 * @property {boolean} isSwarm
 * @property {boolean} mayLoseParticles The goal allows that, so the par may be below the shortest plan.
 * @property {Brush[]} brushes
 * @property {{ unpaired: Pair[] }} [sketch] It cannot be played until these portals are in pairs.
 */

/**
 * @typedef {object} Analysis As in `analyze --json`.
 * @property {number} positions
 * @property {number} depth
 * @property {number[]} by_depth Summed in groups of the study's `depthsPerBar`.
 * @property {string[]} uses
 * @property {number} dead_positions
 * @property {string | null} first_dead_end
 * @property {number | null} difficulty
 * @property {{ wins: number, games: number | null }} random_play
 * @property {{ part: string, row: number, column: number, side?: Move }[]} idle
 * @property {number} idle_untested
 */

/** In the order in which the engine numbers them. @type {Move[]} */
export const MOVES = ["U", "D", "L", "R"];

/**
 * @typedef {object} Transport A way to reach the engine. Aborting a signal ends its work there too.
 * @property {(call: string, request: Blob) => Promise<any>} ask
 * @property {(call: string, request: Blob, signal: AbortSignal) => Promise<Blob>} draw
 * @property {(call: string, request: Blob, signal: AbortSignal, onProgress: (line: Progress) => void) => Promise<any>} search
 */

const MOST_REQUEST_BYTES = 1 << 20;
const BATCH_BYTES = 900_000;
const transport = hasEngine ? startWorkers() : server;

/** @param {object} request */
function bytes(request) {
  const blob =
    request instanceof Blob ? request : new Blob([JSON.stringify({ ...request, language })]);
  if (blob.size > MOST_REQUEST_BYTES) throw new Error(words("engine.too-large"));
  return blob;
}

/**
 * Makes a call that needs no search.
 * @param {string} call
 * @param {object} request
 */
export const ask = async (call, request) => transport.ask(call, bytes(request));

/**
 * The heading of a file of any format, and the text of each of its levels.
 * @param {Blob} file
 * @returns {Promise<{ heading: string, levels: string[] }>}
 */
export const contentsOf = (file) => ask("open", file);

/** The levels in groups that each fit into a request, unless a single one does not. @param {string[]} levels */
export function batchesOf(levels) {
  /** @type {string[][]} */
  const batches = [];
  let room = 0;
  for (const text of levels) {
    const size = new TextEncoder().encode(JSON.stringify(text)).length + 1;
    if (size > room) [batches[batches.length], room] = [[], BATCH_BYTES];
    batches[batches.length - 1].push(text);
    room -= size;
  }
  return batches;
}

/**
 * Each level as the engine writes it in `.tilt`, with its comments, or null if it has a fault.
 * @param {string[]} levels
 * @returns {Promise<(string | null)[]>}
 */
export async function rewritten(levels) {
  const replies = [];
  for (const batch of batchesOf(levels)) replies.push(await ask("rewrite", { levels: batch }));
  return replies.flatMap((reply) => reply.levels);
}

/**
 * @param {object} request
 * @param {AbortSignal} signal
 */
export const drawPicture = (request, signal) => transport.draw("picture", bytes(request), signal);

/**
 * Follows a search to its answer.
 * @param {string} call
 * @param {object} request
 * @param {AbortSignal} signal
 * @param {(line: Progress) => void} [onProgress]
 */
export async function search(call, request, signal, onProgress = () => {}) {
  if (isHomework) throw new Error(words("homework.no-hints"));
  return transport.search(call, bytes(request), signal, onProgress);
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
