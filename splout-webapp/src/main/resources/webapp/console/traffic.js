// Live charts of one QNode's queries. Its metrics only ever count up, so each point is the
// difference between two readings of them.

import { getText } from "./api.js";
import { chart, SPAN_MILLIS } from "./chart.js";
import { h, poll } from "./dom.js";
import { count } from "./format.js";

const STEP_MILLIS = 2000;
const READINGS_KEY = "splout.traffic";

/**
 * @typedef {object} Reading
 * @property {number} at
 * @property {number} queries
 * @property {number} errors
 * @property {{seconds: number, queries: number}[]} buckets Queries that took at most so long.
 */

/**
 * @param {HTMLElement} container
 * @param {AbortSignal} signal
 */
export function watchTraffic(container, signal) {
  const load = async () => {
    const latest = parseMetrics(await getText("/metrics"), Date.now());
    // A reading from a moment ago is left out, because a rate over so short a time would mislead.
    const recent = earlierReadings().filter(
      ({ at }) => latest.at - at >= STEP_MILLIS / 2 && latest.at - at <= SPAN_MILLIS,
    );
    const readings = [...recent, latest];
    sessionStorage.setItem(READINGS_KEY, JSON.stringify(readings));
    return readings;
  };
  poll(container, signal, STEP_MILLIS, load, view);
}

/**
 * The tab keeps the readings, so that the charts go on after a visit to another page.
 * @returns {Reading[]}
 */
function earlierReadings() {
  // JSON writes the last bucket's infinite bound as null.
  return JSON.parse(sessionStorage.getItem(READINGS_KEY) ?? "[]", (_, value) => value ?? Infinity);
}

/**
 * @param {string} text Prometheus's text format.
 * @param {number} at
 * @returns {Reading}
 */
export function parseMetrics(text, at) {
  /** @type {Reading} */
  const reading = { at, queries: 0, errors: 0, buckets: [] };
  for (const [, name, labels, value] of text.matchAll(/^splout_qnode_query_(\w+)(\{.*\})? (\S+)/gm)) {
    if (name === "errors_total") {
      reading.errors += Number(value);
    } else if (name === "seconds_count") {
      reading.queries += Number(value);
    } else if (name === "seconds_bucket") {
      const seconds = Number(/\ble="([^"]+)"/.exec(labels)?.[1].replace("+Inf", "Infinity"));
      // Each tablespace has its own histogram, and all of them have the same buckets.
      const bucket = reading.buckets.find((each) => each.seconds === seconds);
      if (bucket) {
        bucket.queries += Number(value);
      } else {
        reading.buckets.push({ seconds, queries: Number(value) });
      }
    }
  }
  return reading;
}

/**
 * What happened between two readings. It is unknown across a restart, which resets the counts, and
 * across a pause.
 * @param {Reading} before
 * @param {Reading} after
 */
export function between(before, after) {
  const millis = after.at - before.at;
  if (after.queries < before.queries || after.errors < before.errors || millis > 5 * STEP_MILLIS) {
    return { queries: null, errors: null, median: null, p99: null };
  }
  const buckets = after.buckets.map(({ seconds, queries }, index) => ({
    seconds,
    queries: queries - (before.buckets[index]?.queries ?? 0),
  }));
  return {
    queries: (1000 * (after.queries - before.queries)) / millis,
    errors: (1000 * (after.errors - before.errors)) / millis,
    median: quantileMillis(buckets, 0.5),
    p99: quantileMillis(buckets, 0.99),
  };
}

/**
 * Takes a bucket's queries to be spread evenly over it, as Prometheus does.
 * @param {Reading["buckets"]} buckets
 * @param {number} quantile
 */
function quantileMillis(buckets, quantile) {
  const rank = quantile * (buckets.at(-1)?.queries ?? 0);
  if (rank <= 0) {
    return null;
  }
  const index = buckets.findIndex(({ queries }) => queries >= rank);
  const low = buckets[index - 1] ?? { seconds: 0, queries: 0 };
  const high = buckets[index];
  const width = Number.isFinite(high.seconds) ? high.seconds - low.seconds : 0;
  return 1000 * (low.seconds + (width * (rank - low.queries)) / (high.queries - low.queries));
}

/** @param {Reading[]} readings */
function view(readings) {
  const latest = readings[readings.length - 1];
  const steps = readings
    .slice(1)
    .map((reading, index) => ({ age: latest.at - reading.at, ...between(readings[index], reading) }));
  const points = (/** @type {keyof ReturnType<typeof between>} */ measure) =>
    steps.map((step) => ({ age: step.age, value: step[measure] }));
  const totals = `${count(latest.queries)} since it started, ${count(latest.errors)} failed`;
  return [
    h("h2", {}, "Queries on this QNode ", h("small", { class: "muted" }, totals)),
    h(
      "div",
      { class: "cards" },
      chart("Queries", "/s", [{ label: "a second", tone: "info", points: points("queries") }]),
      chart("Latency", " ms", [
        { label: "ms median", tone: "info", points: points("median") },
        { label: "ms p99", tone: "warn", points: points("p99") },
      ]),
      chart("Errors", "/s", [{ label: "a second", tone: "error", points: points("errors") }]),
    ),
  ];
}
