// The one place where work is kept: an IndexedDB database, which every tab of the page shares.
//
// Version 1 has a single object store, whose keys are a table's name and a record's id. A new table
// therefore needs no new version, which would lock out the pages that were handed out earlier. A
// change to the shape of a record does need one, with a migration in `onupgradeneeded`.

/** @import { Key } from "./messages.js" */
import { Queue, part, say } from "./dom.js";
import { words } from "./messages.js";

const [NAME, VERSION, RECORDS] = ["tiltwise", 1, "records"];

/** @type {IDBDatabase | null} */
let database = null;
/** Why work is not being kept. @type {Key | null} */
let trouble = null;
/** Whether the database has gone while the page was open, perhaps with all that it held. */
let isLost = false;
/** @type {Map<string, Table<any>>} */
const tables = new Map();
/** Reads and writes take turns, so a read knows which changes the database does not have yet. */
const queue = new Queue();
/** Tells the other tabs which record has changed. */
const channel = new BroadcastChannel(NAME);

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
const resultOf = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/**
 * Changes a record as it stands in the database, in one transaction, so that no tab writes over
 * what another has just changed.
 * @template T
 * @param {IDBDatabase} open
 * @param {string[]} key
 * @param {(value: T | undefined) => T | undefined} change
 */
async function rewrite(open, key, change) {
  const transaction = open.transaction(RECORDS, "readwrite");
  const records = transaction.objectStore(RECORDS);
  const value = change(await resultOf(records.get(key)));
  if (value === undefined) records.delete(key);
  else records.put(value, key);
  transaction.commit();
  await new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
}

/** @template T @typedef {(value: T | undefined) => T | undefined} Update Undefined is no record. */

/** @type {<T>(updates: Update<T>[], value: T | undefined) => T | undefined} */
const updated = (updates, value) => updates.reduce((last, update) => update(last), value);

/**
 * Records of one kind. They are read from memory, and each change is written behind.
 * @template T
 */
export class Table {
  /** @type {Map<string, T>} */
  #records = new Map();
  /** By id, the updates that the database does not have yet. @type {Map<string, Update<T>[]>} */
  #unwritten = new Map();
  /** @type {((id: string | undefined, isOwn: boolean) => unknown)[]} */
  #listeners = [];
  #name;

  /** Make it before `openStore` is called. @param {string | null} name With none, it is not kept. */
  constructor(name) {
    this.#name = name ?? "";
    if (name) tables.set(name, this);
  }

  /** @param {string} id */
  get(id) {
    return this.#records.get(id);
  }

  /** The ids and their records, in the order of the ids. */
  get entries() {
    return [...this.#records].sort(([one], [other]) => (one < other ? -1 : 1));
  }

  get isWritten() {
    return this.#unwritten.size === 0;
  }

  /**
   * @param {string} id
   * @param {T | undefined} value
   */
  set(id, value) {
    this.update(id, () => value);
  }

  /**
   * @param {string} id
   * @param {Update<T>} update It is called again on the stored record, which may be another tab's.
   */
  update(id, update) {
    this.#hold(id, update(this.get(id)));
    if (this.#name) {
      this.#unwritten.set(id, [...(this.#unwritten.get(id) ?? []), update]);
      showState();
      queue.run(writeAll);
    }
    for (const listener of this.#listeners) listener(id, true);
  }

  /** @param {(id: string | undefined, isOwn: boolean) => unknown} listener With no id, any may differ. */
  onChange(listener) {
    this.#listeners.push(listener);
  }

  /**
   * @param {string} id
   * @param {T | undefined} value
   */
  #hold(id, value) {
    if (value === undefined) this.#records.delete(id);
    else this.#records.set(id, value);
  }

  /**
   * For the store. A record that fails does not hold up the others, and is tried again next time.
   * @param {IDBDatabase} open
   * @param {(error: unknown) => void} onFailure
   */
  async write(open, onFailure) {
    for (const [id, updates] of [...this.#unwritten]) {
      try {
        await rewrite(open, [this.#name, id], (value) => updated(updates, value));
        const later = this.#unwritten.get(id)?.slice(updates.length) ?? [];
        if (later.length > 0) this.#unwritten.set(id, later);
        else this.#unwritten.delete(id);
        channel.postMessage([this.#name, id]);
      } catch (error) {
        onFailure(error);
      }
    }
  }

  /**
   * For the store. Reads one record or all, and makes this tab's unwritten changes to them again.
   * @param {IDBDatabase} open
   * @param {string} [only]
   */
  async read(open, only) {
    const records = open.transaction(RECORDS).objectStore(RECORDS);
    // An array sorts after every text.
    const range = IDBKeyRange.bound([this.#name, only ?? ""], [this.#name, only ?? []]);
    const [keys, values] = await Promise.all([
      resultOf(records.getAllKeys(range)),
      resultOf(records.getAll(range)),
    ]);
    const stored = new Map(keys.map((key, at) => [/** @type {string[]} */ (key)[1], values[at]]));
    for (const id of only === undefined ? [...this.#records.keys(), ...stored.keys()] : [only]) {
      this.#hold(id, updated(this.#unwritten.get(id) ?? [], stored.get(id)));
    }
    for (const listener of this.#listeners) listener(only, false);
  }
}

const isAllKept = () => !isLost && [...tables.values()].every((table) => table.isWritten);

/** @param {unknown} error */
function noteTrouble(error) {
  const name = error instanceof Error ? error.name : "";
  if (name === "QuotaExceededError") trouble = "store.full";
  else trouble = name === "VersionError" ? "store.newer" : "store.refused";
}

export function showState() {
  document.body.dataset.store = isAllKept() ? "kept" : "unwritten";
  say("store-trouble", trouble ? words(trouble) : "");
  part("store-trouble").hidden = !trouble;
}

async function writeAll() {
  const open = database;
  if (!open) return;
  for (const table of tables.values()) await table.write(open, noteTrouble);
  if (isAllKept()) trouble = null;
  showState();
}

async function readAll() {
  for (const table of tables.values()) if (database) await table.read(database);
}

/** Fills every table. If the browser refuses, the page says so and works from memory. */
export async function openStore() {
  try {
    const request = indexedDB.open(NAME, VERSION);
    request.onupgradeneeded = () => request.result.createObjectStore(RECORDS);
    const open = (database = await resultOf(request));
    open.onclose = open.onversionchange = (/** @type {Event} */ event) => {
      open.close();
      [database, isLost] = [null, true];
      trouble = "newVersion" in event && event.newVersion ? "store.newer" : "store.refused";
      showState();
    };
    await queue.run(readAll);
  } catch (error) {
    database = null;
    noteTrouble(error);
  }
  showState();
  addEventListener("beforeunload", (event) => isAllKept() || event.preventDefault());
  // A page that comes back from the browser's cache has missed the other tabs' messages.
  addEventListener("pageshow", (event) => event.persisted && queue.run(readAll));
}

channel.onmessage = (/** @type {MessageEvent<[string, string]>} */ { data: [name, id] }) =>
  queue.run(() => database && tables.get(name)?.read(database, id));

/** Whether what is changed now would still be there after a reload. */
export const isKeeping = () => trouble === null;

let lastTime = 0;

/** An id that no other tab makes, and that sorts after all earlier ones. */
export function newId() {
  lastTime = Math.max(Date.now(), lastTime + 1);
  return `${lastTime.toString(36).padStart(9, "0")}-${crypto.getRandomValues(new Uint32Array(1))}`;
}
