// One DNode: its disk, the shards on it, and its counts of queries.

import { get } from "./api.js";
import { figures, moment, names, numeric, tablespaceLink } from "./cluster-parts.js";
import { h, notice, poll, table } from "./dom.js";
import { bytes, count } from "./format.js";

/**
 * @typedef {{tablespace: string, version: number, shards: number[], bytes: number}} Stored
 *
 * @typedef {object} Details
 * @property {number} upSince
 * @property {number} usedBytes
 * @property {number} freeBytes
 * @property {Stored[]} versions
 * @property {number} queries
 * @property {number} failedQueries
 * @property {number} slowQueries
 * @property {number} meanMillis
 * @property {{at: number, message: string} | null} lastFailure
 */

const REFRESH_MILLIS = 3000;
const MOST_RUNS = 20;

/**
 * @param {HTMLElement} container
 * @param {import("./cluster-parts.js").Visit} visit
 */
export function render(container, { params: { name }, signal }) {
  const body = h("div", {});
  container.append(h("h1", {}, `DNode ${name}`), body);
  poll(body, signal, REFRESH_MILLIS, () => get(`/api/dnode/${encodeURIComponent(name)}`), view);
}

/** @param {Details} dnode */
function view(dnode) {
  const { usedBytes, freeBytes, lastFailure } = dnode;
  return h(
    "div",
    { class: "cluster-page" },
    h("p", { class: "muted" }, "Counts are since it started, at ", moment(dnode.upSince), "."),
    figures({
      Queries: count(dnode.queries),
      Failed: count(dnode.failedQueries),
      Slow: count(dnode.slowQueries),
      "Mean time": `${dnode.meanMillis.toFixed(2)} ms`,
    }),
    lastFailure
      ? notice("warn", "Last failure, at ", moment(lastFailure.at), `: ${lastFailure.message}`)
      : "",
    h(
      "section",
      { id: "disk" },
      h("h2", {}, "Disk"),
      h("progress", { max: usedBytes + freeBytes, value: usedBytes, "aria-labelledby": "disk-use" }),
      h("p", { id: "disk-use" }, `${bytes(usedBytes)} of shards, ${bytes(freeBytes)} free`),
    ),
    h("section", { id: "shards" }, h("h2", {}, "Shards"), shards(dnode.versions)),
  );
}

/** @param {Stored[]} versions */
function shards(versions) {
  if (versions.length === 0) {
    return h("p", { class: "muted" }, "This DNode holds no shards.");
  }
  return table(
    [names("Tablespace"), "Version", "Shard numbers", ...numeric("Shards", "Size")],
    versions.map((stored) => [
      tablespaceLink(stored.tablespace),
      String(stored.version),
      numbersText(stored.shards),
      count(stored.shards.length),
      bytes(stored.bytes),
    ]),
  );
}

/**
 * Such as "0–3, 7".
 *
 * @param {number[]} numbers
 */
function numbersText(numbers) {
  /** @type {{from: number, to: number}[]} */
  const runs = [];
  for (const number of [...numbers].sort((a, b) => a - b)) {
    const last = runs.at(-1);
    if (last?.to === number - 1) {
      last.to = number;
    } else {
      runs.push({ from: number, to: number });
    }
  }
  const shown = runs.slice(0, MOST_RUNS).map(({ from, to }) => (from === to ? from : `${from}–${to}`));
  return shown.join(", ") + (runs.length > MOST_RUNS ? ", …" : "");
}
