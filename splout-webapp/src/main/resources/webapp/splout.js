// Splout's client for browsers and Node 20: queries with exact values, over several QNodes.

/**
 * A value in a result. An integer past 2^53 - 1 is a bigint, and a BLOB is a Uint8Array.
 * @typedef {null | number | bigint | string | Uint8Array} Value
 */

/** @typedef {Value | boolean | Date | SploutReal} Parameter */
/** @typedef {string | number | bigint | Date | null} KeyField */

/**
 * The type of a column in a result. It is `any` where no one type is known.
 * @typedef {"integer" | "real" | "text" | "blob" | "boolean" | "date" | "timestamp" | "json" | "any"} Type
 */

/**
 * @typedef {object} ClientOptions
 * @property {string | string[]} [qnodes] URLs in order of preference. Default: the page's origin.
 * @property {string} [token]
 * @property {number} [timeout] Milliseconds for one request, over all QNodes. Default: 60,000.
 * @property {number} [attemptTimeout] How long an answer is waited for while another QNode is left
 *   to try. A frozen one is left sooner. Default: 20,000.
 */

/**
 * @typedef {object} QueryOptions
 * @property {KeyField | KeyField[]} [key] Asks only this key's shard, where the QNode would find
 *   the shards from the SQL. A list is one composite key.
 * @property {number | "random"} [partition] In place of a key.
 * @property {Parameter[] | Record<string, Parameter>} [params] For `?`, or for `:name`.
 * @property {AbortSignal} [signal]
 * @property {number} [timeout]
 */

/**
 * @typedef {object} RequestOptions
 * @property {unknown} [body] Sent as JSON.
 * @property {AbortSignal} [signal]
 * @property {number} [timeout]
 */

/**
 * How the shards were chosen: by the key, by the partition, from the SQL (one shard), as any one,
 * or as all those whose rows the QNode merged.
 * @typedef {"key" | "partition" | "sql" | "any" | "merged"} Route
 */

/**
 * @template [V=Value]
 * @typedef {object} Result
 * @property {string[]} columns
 * @property {Type[]} types One for each column.
 * @property {V[][]} rows
 * @property {Record<string, V>[]} objects The rows by name. A repeated name becomes n, n:1.
 * @property {number} version
 * @property {Route} route
 * @property {number[]} shards
 * @property {number} millis
 */

const AVOID_MILLIS = 10_000;
const LONGEST_TIMER_MILLIS = 2 ** 31 - 1;
const DAY_MILLIS = 86_400_000;
/** From here up, a double cannot hold every integer. */
const FIRST_UNSAFE = 2 ** 53;
const TIME = /^(\d{4}|[+-]\d{4,6})-(\d\d)-(\d\d)(?:[T ](\d\d:\d\d:\d\d)(?:\.(\d+))?Z?)?$/;

/** Every failure but an abort, which rejects with its signal's reason. */
export class SploutError extends Error {
  /**
   * @param {string} code The API's code, such as `sql_error`.
   * @param {string} message
   * @param {number} [status] The HTTP status, or 0 if no answer came.
   * @param {ErrorOptions} [options]
   */
  constructor(code, message, status = 0, options = undefined) {
    super(message, options);
    this.name = "SploutError";
    this.code = code;
    this.status = status;
  }
}

/**
 * A Date that remembers the text it was read from. A plain Date has no digits beyond milliseconds,
 * and cannot tell a date or a local time from an instant. Text without an offset is read as if it
 * were in UTC, so `getUTCHours` and its kin give the stored fields on every machine.
 */
export class SploutDate extends Date {
  #text;
  #millis;

  /** @param {string} text A date or a timestamp, as a QNode gives it. */
  constructor(text) {
    super(epochMillis(text));
    this.#text = text;
    this.#millis = this.getTime();
  }

  /**
   * The exact text. Once a setter has changed the time, it is the new instant in UTC.
   * @returns {string}
   */
  get text() {
    return Object.is(this.getTime(), this.#millis) ? this.#text : utcText(this);
  }

  toString() {
    return this.text;
  }

  /** @returns {string} */
  toJSON() {
    return this.text;
  }
}

/** A number that stays a REAL even when it is whole, as a plain 2.0 is the same as 2 in JavaScript. */
export class SploutReal extends Number {
  toString() {
    const value = this.valueOf();
    return Number.isSafeInteger(value) ? `${Object.is(value, -0) ? "-0" : value}.0` : stringifyJson(value);
  }
}

export class SploutClient {
  /** @type {{url: string, failedAt: number}[]} */
  #qnodes;
  /** @type {Record<string, string>} */
  #headers = {};
  #timeout;
  #attemptTimeout;

  /** @param {ClientOptions} [options] */
  constructor({ qnodes, token, timeout = 60_000, attemptTimeout = 20_000 } = {}) {
    const urls = [qnodes ?? globalThis.location?.origin ?? []].flat();
    if (urls.length === 0) {
      throw new SploutError("usage", "Give qnodes: a URL such as http://localhost:4412.");
    }
    this.#qnodes = urls.map((url) => ({ url: checkedUrl(url), failedAt: -Infinity }));
    const bearer = token?.trim();
    if (bearer) {
      // The refusal of a header by fetch would quote the token.
      if (!/^[ -~]+$/.test(bearer)) {
        throw new SploutError("usage", "A token must be one line of printable ASCII.");
      }
      this.#headers.Authorization = `Bearer ${bearer}`;
    }
    this.#timeout = checkedMillis(timeout);
    this.#attemptTimeout = checkedMillis(attemptTimeout);
  }

  /**
   * @template {boolean} [Dates=false]
   * @template {boolean} [Reals=false]
   * @param {string} tablespace
   * @param {string} sql One read-only statement.
   * @param {QueryOptions & {dates?: Dates, reals?: Reals}} [options] With `dates`, each date and
   *   timestamp in the rows is a SploutDate. With `reals`, each whole REAL is a SploutReal.
   * @returns {Promise<Result<Value | (Dates extends true ? SploutDate : never) | (Reals extends true ? SploutReal : never)>>}
   */
  async query(tablespace, sql, { key, partition, params, dates, reals, signal, timeout } = {}) {
    const body = { sql, partition, params, key: key === undefined ? [] : [key].flat().map(keyText) };
    if (params && Object.values(params).some((value) => value === undefined)) {
      throw new SploutError("bad_input", "A parameter is undefined. Bind null for NULL.");
    }
    const path = `/api/sql/${encodeURIComponent(tablespace)}`;
    return result(await this.#send("POST", path, true, { body, signal, timeout, reals }), Boolean(dates));
  }

  /**
   * Calls any path of the API and gives its JSON. A GET fails over as a query does. Any other
   * method is never sent again once it may have arrived.
   * @param {string} method
   * @param {string} path Begins with a slash, and is already escaped.
   * @param {RequestOptions} [options]
   * @returns {Promise<any>}
   */
  async request(method, path, options = {}) {
    const reads = method.toUpperCase() === "GET";
    if (!path.startsWith("/") || (reads && options.body !== undefined)) {
      throw new SploutError("usage", "A path must begin with a slash, and a GET has no body.");
    }
    return this.#send(method, path, reads, options);
  }

  /**
   * Tries each QNode once, within one deadline. One that failed lately goes last.
   * @param {string} method
   * @param {string} path
   * @param {boolean} repeatable
   * @param {RequestOptions & {reals?: boolean}} options
   */
  async #send(method, path, repeatable, { body, signal, timeout = this.#timeout, reals }) {
    /** @type {RequestInit} */
    const init = { method, headers: this.#headers, redirect: "manual" };
    if (body !== undefined) {
      init.headers = { ...this.#headers, "Content-Type": "application/json" };
      init.body = stringifyJson(body);
    }
    const start = performance.now();
    const deadline = start + checkedMillis(timeout);
    const avoided = (/** @type {{failedAt: number}} */ qnode) =>
      Number(start - qnode.failedAt < AVOID_MILLIS);
    const order = [...this.#qnodes].sort((a, b) => avoided(a) - avoided(b));
    let failure;
    for (const qnode of order) {
      const left = Math.ceil(deadline - performance.now());
      if (failure && left <= 1) {
        break;
      }
      const limit = repeatable && qnode !== order.at(-1) ? Math.min(left, this.#attemptTimeout) : left;
      const spares = repeatable ? order.slice(order.indexOf(qnode) + 1).map(({ url }) => url) : [];
      try {
        const answer = await exchange(qnode.url, path, init, limit, spares, signal, reals);
        qnode.failedAt = -Infinity;
        return answer;
      } catch (error) {
        signal?.throwIfAborted();
        if (!(error instanceof SploutError && ["unavailable", "overloaded"].includes(error.code))) {
          throw error;
        }
        qnode.failedAt = performance.now();
        failure = error;
        if (!repeatable && error.code !== "overloaded") {
          break;
        }
      }
    }
    throw failure;
  }
}

/**
 * One request to one QNode. The limit covers the answer's body too.
 * @param {string} url
 * @param {string} path
 * @param {RequestInit} init
 * @param {number} limit
 * @param {string[]} spares The QNodes that can take the request if this one is frozen.
 * @param {AbortSignal} [signal]
 * @param {boolean} [reals]
 */
async function exchange(url, path, init, limit, spares, signal, reals) {
  signal?.throwIfAborted();
  const controller = new AbortController();
  const stop = () => controller.abort();
  const timer = setTimeout(() => controller.abort(` within ${limit} ms.`), Math.min(limit, LONGEST_TIMER_MILLIS));
  abortIfFrozen(url, spares, controller);
  signal?.addEventListener("abort", stop);
  let response;
  let text;
  try {
    response = await fetch(url + path, { ...init, signal: controller.signal });
    text = await response.text();
  } catch (cause) {
    const otherSite = globalThis.location && !`${url}/`.startsWith(`${location.origin}/`);
    const advice = otherSite ? ", and that this page's origin is in qnode.cors.origins." : ".";
    const detail = controller.signal.reason ?? `. Check that it runs at that URL${advice}`;
    throw new SploutError("unavailable", `No answer from a QNode at ${url}${detail}`, 0, { cause });
  } finally {
    clearTimeout(timer);
    stop();
    signal?.removeEventListener("abort", stop);
  }
  return bodyOf(url, response, text, reals);
}

/**
 * Tells a frozen QNode from a slow query: a QNode that runs answers its health check at once. The
 * request is given up only if a spare is ready, since otherwise waiting is the best hope.
 * @param {string} url
 * @param {string[]} spares
 * @param {AbortController} request Is also aborted once the request has ended.
 */
async function abortIfFrozen(url, spares, request) {
  /** @type {(address: string) => Promise<"good" | "bad" | "silent">} */
  const health = (address) =>
    fetch(address, { signal: AbortSignal.timeout(2000) }).then(
      ({ ok }) => (ok ? "good" : "bad"),
      (error) => (error.name === "TimeoutError" ? "silent" : "bad"),
    );
  const { signal } = request;
  while (spares.length > 0 && !signal.aborted) {
    await new Promise((resolve) => {
      const timer = setTimeout(resolve, 1000);
      signal.onabort = () => resolve(clearTimeout(timer));
    });
    if (!signal.aborted && (await health(`${url}/health/live`)) === "silent") {
      for (const spare of spares) {
        if (!signal.aborted && (await health(`${spare}/health/ready`)) === "good") {
          request.abort(", even to its health check.");
        }
      }
    }
  }
}

/**
 * @param {string} url
 * @param {Response} response
 * @param {string} text
 * @param {boolean} [reals]
 */
function bodyOf(url, { ok, status }, text, reals) {
  const foreign = `${url} answered HTTP ${status}, and not as a QNode does. Check the URL.`;
  let body;
  try {
    body = parseJson(text, { reals });
  } catch (cause) {
    throw new SploutError("unavailable", foreign, status, { cause });
  }
  if (ok) {
    return body;
  }
  const error = body?.error;
  if (typeof error === "string") {
    // Splout 0.3's shapes carry a message and no code.
    throw new SploutError(status === 503 ? "unavailable" : "refused", error, status);
  }
  throw new SploutError(error?.code ?? "unavailable", error?.message ?? foreign, status);
}

/** @param {string} url */
function checkedUrl(url) {
  if (!/^https?:\/\/[^\s@?#/][^\s@?#]*$/i.test(url)) {
    throw new SploutError(
      "usage",
      "A QNode's URL is like http://localhost:4412, with no user, password or query.",
    );
  }
  return url.replace(/\/+$/, "");
}

/** @param {number} millis */
function checkedMillis(millis) {
  if (typeof millis !== "number" || !(millis >= 1)) {
    throw new SploutError("usage", "A timeout must be a number of milliseconds, 1 or more.");
  }
  return millis;
}

/**
 * A NULL field routes as the empty text.
 * @param {KeyField} field
 */
function keyText(field) {
  if (field instanceof Date) {
    if (field.getTime() % DAY_MILLIS !== 0) {
      throw new SploutError(
        "bad_key",
        'A Date in a key must be midnight in UTC, as new Date("2026-01-31") is. Or give the date as a string.',
      );
    }
    return field.toISOString().split("T")[0];
  }
  if (field === null || ["string", "bigint"].includes(typeof field) || Number.isSafeInteger(field)) {
    return String(field ?? "");
  }
  throw new SploutError(
    "bad_key",
    "A key's field must be a string, an integer or a Date. Past 2^53 - 1, give it as a bigint.",
  );
}

/**
 * @param {any} answer The body of `/api/sql`.
 * @param {boolean} dates
 * @returns {Result<any>}
 */
function result({ columns, types: given, rows, version, route, shards, millis }, dates) {
  /** @type {Type[]} */
  const types = Array.from(columns, (_, i) => given?.[i] ?? "any");
  const asDate = types.map((type) => dates && (type === "date" || type === "timestamp"));
  for (const row of rows) {
    for (let i = 0; i < row.length; i++) {
      if (asDate[i] || typeof row[i] === "object") {
        row[i] = cell(row[i], asDate[i]);
      }
    }
  }
  /** @type {Record<string, Value>[] | undefined} */
  let objects;
  return {
    columns,
    types,
    rows,
    version,
    route,
    shards,
    millis,
    get objects() {
      return (objects ??= byName(columns, rows));
    },
  };
}

/**
 * A value that is not a time stays as it is, even in a column of times.
 * @param {any} value
 * @param {boolean} asDate
 */
function cell(value, asDate) {
  if (asDate && typeof value === "string") {
    const date = new SploutDate(value);
    return Number.isNaN(date.getTime()) ? value : date;
  }
  return value?.base64 === undefined ? value : bytes(value.base64);
}

/**
 * Reads a date or a timestamp as UTC, and gives NaN for any other text. Date.parse alone would read
 * a time without an offset in the machine's zone, and would take February 30 for a day in March.
 * @param {string} text
 */
function epochMillis(text) {
  const [, year, month, day, time = "00:00:00", fraction = ""] = TIME.exec(text) ?? [];
  if (year === undefined) {
    return NaN;
  }
  const isoYear = year.length === 4 ? year : year[0] + year.slice(1).padStart(6, "0");
  const date = new Date(`${isoYear}-${month}-${day}T${time}.${fraction.padEnd(3, "0").slice(0, 3)}Z`);
  return date.getUTCDate() === Number(day) ? date.getTime() : NaN;
}

/**
 * Spells an instant as a shard stores it, with no fraction for a whole second.
 * @param {Date} date
 */
function utcText(date) {
  if (Number.isNaN(date.getTime())) {
    throw new SploutError("bad_input", "Cannot send an invalid Date. Bind null for NULL.");
  }
  return date.toISOString().replace(".000Z", "Z");
}

/**
 * @param {string[]} columns
 * @param {Value[][]} rows
 */
function byName(columns, rows) {
  const names = distinctNames(columns);
  // Unlike assignment, fromEntries makes __proto__ an ordinary property.
  return rows.map((row) => Object.fromEntries(names.map((name, i) => [name, row[i]])));
}

/**
 * The names that a result's `objects` use, in the order of the columns.
 * @param {string[]} columns
 */
export function distinctNames(columns) {
  /** @type {Set<string>} */
  const names = new Set();
  for (const column of columns) {
    let name = column;
    for (let repeat = 1; names.has(name); repeat++) {
      name = `${column}:${repeat}`;
    }
    names.add(name);
  }
  return [...names];
}

/** @param {string} base64 */
function bytes(base64) {
  const text = atob(base64);
  const decoded = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) {
    decoded[i] = text.charCodeAt(i);
  }
  return decoded;
}

/**
 * JSON with bigints, infinities, bytes and Dates written as the API reads them.
 * @param {unknown} value
 * @returns {string}
 */
export function stringifyJson(value) {
  if (typeof value === "number" && !Number.isNaN(value)) {
    if (!Number.isFinite(value)) {
      return value > 0 ? "9e999" : "-9e999";
    }
    // With an exponent it binds as the REAL that it is, and not as an integer of other digits.
    return Math.abs(value) > Number.MAX_SAFE_INTEGER ? value.toExponential() : String(value);
  }
  if (value === null || typeof value === "bigint" || typeof value === "boolean" || value instanceof SploutReal) {
    return String(value);
  }
  if (typeof value === "string") {
    return JSON.stringify(value);
  }
  if (value instanceof Date) {
    return JSON.stringify(value instanceof SploutDate ? value.text : utcText(value));
  }
  if (value instanceof Uint8Array) {
    return `{"base64":"${btoa(Array.from(value, (byte) => String.fromCharCode(byte)).join(""))}"}`;
  }
  if (Array.isArray(value)) {
    return `[${Array.from(value, stringifyJson).join(",")}]`;
  }
  const kind = Object.prototype.toString.call(value).slice("[object ".length, -1);
  if (kind !== "Object") {
    throw new SploutError(
      "bad_input",
      `Cannot send ${Number.isNaN(value) ? "NaN" : kind}. ` +
        "Give null, a number, a bigint, a boolean, a string, a Date or a Uint8Array.",
    );
  }
  const fields = Object.entries(/** @type {object} */ (value))
    .filter(([, field]) => field !== undefined)
    .map(([name, field]) => `${JSON.stringify(name)}:${stringifyJson(field)}`);
  return `{${fields.join(",")}}`;
}

/**
 * JSON.parse, with integers past 2^53 - 1 as bigints. Not every engine shows a reviver the source
 * text. So each number that large is set aside and replaced by 2^53 + 2 × its index: a double holds
 * that exactly, and no number left in the text can be mistaken for it.
 * @param {string} text
 * @param {{reals?: boolean}} [options] With `reals`, a whole number such as 2.0 is a SploutReal.
 * @returns {any}
 */
export function parseJson(text, { reals } = {}) {
  /** @type {(number | bigint | SploutReal)[]} */
  const setAside = [];
  let marked = "";
  let copied = 0;
  forEachDoubtfulNumber(text, Boolean(reals), (start, end) => {
    const token = text.slice(start, end);
    const number = JSON.parse(token);
    const integer = !/[.eE]/.test(token);
    const wholeReal = reals && !integer && Number.isInteger(number);
    if (wholeReal || Math.abs(number) >= FIRST_UNSAFE) {
      marked += text.slice(copied, start) + (FIRST_UNSAFE + 2 * setAside.length);
      copied = end;
      setAside.push(wholeReal ? new SploutReal(number) : integer ? BigInt(token) : number);
    }
  });
  return setAside.length === 0 ? JSON.parse(text) : restored(JSON.parse(marked + text.slice(copied)), setAside);
}

/**
 * Finds the numbers in JSON text that may be past 2^53 - 1, and with `reals` those that may be whole
 * although they have a fraction. It compares character codes because a large result has a million
 * values, and a regular expression that stops at each takes longer than JSON.parse does.
 * @param {string} text
 * @param {boolean} reals
 * @param {(start: number, end: number) => void} visit
 */
function forEachDoubtfulNumber(text, reals, visit) {
  const [quote, backslash, plus, minus, point, zero, nine, smallE, capitalE] = Array.from('"\\+-.09eE', (sign) =>
    sign.charCodeAt(0),
  );
  for (let at = 0; at < text.length; ) {
    const start = at;
    let code = text.charCodeAt(at++);
    if (code === quote) {
      while (at < text.length && (code = text.charCodeAt(at++)) !== quote) {
        at += code === backslash ? 1 : 0;
      }
    } else if (code === minus || (code >= zero && code <= nine)) {
      let fraction = false;
      let exponent = false;
      for (; at < text.length; at++) {
        code = text.charCodeAt(at);
        if (code === point) {
          fraction = true;
        } else if (code === smallE || code === capitalE) {
          exponent = true;
        } else if ((code < zero || code > nine) && code !== plus && code !== minus) {
          break;
        }
      }
      // A double keeps 15 digits, so a shorter number with a fraction is whole only if it ends in 0.
      if (at - start > 15 || exponent || (reals && fraction && text.charCodeAt(at - 1) === zero)) {
        visit(start, at);
      }
    }
  }
}

/**
 * Puts back, in place, the numbers that parseJson set aside. A reviver would be several times slower.
 * @param {any} value
 * @param {unknown[]} setAside
 */
function restored(value, setAside) {
  if (typeof value === "number") {
    return value >= FIRST_UNSAFE ? setAside[(value - FIRST_UNSAFE) / 2] : value;
  }
  if (Array.isArray(value)) {
    for (let i = 0; i < value.length; i++) {
      const item = value[i];
      if (typeof item === "object" || (typeof item === "number" && item >= FIRST_UNSAFE)) {
        value[i] = restored(item, setAside);
      }
    }
  } else if (typeof value === "object" && value !== null) {
    for (const name of Object.keys(value)) {
      value[name] = restored(value[name], setAside);
    }
  }
  return value;
}
