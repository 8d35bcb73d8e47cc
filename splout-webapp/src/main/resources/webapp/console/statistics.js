// What runs on one tablespace: each shape of query with its cost, and the latest slow queries.

import { get } from "./api.js";
import { mark, moment, tablespaceLink } from "./cluster-parts.js";
import { h, notice, poll } from "./dom.js";
import { count } from "./format.js";

/**
 * @typedef {object} Shape
 * @property {string} sql
 * @property {string} protocol
 * @property {boolean} customer
 * @property {number} calls
 * @property {number} totalMillis
 * @property {number} p99Millis
 * @property {number} rows
 * @property {number} errors
 * @property {Record<string, number>} routes
 * @property {string[] | null} scans
 * @property {{table: string, entry: string}[]} indexes
 *
 * @typedef {object} SlowQuery
 * @property {string} at
 * @property {number} millis
 * @property {string} caller
 * @property {string} protocol
 * @property {string} sql
 * @property {string[]} params
 * @property {string | null} route
 * @property {string | null} error
 *
 * @typedef {object} Statistics
 * @property {string} qnode
 * @property {number} since
 * @property {number} refused
 * @property {number} droppedShapes
 * @property {Shape[]} shapes
 * @property {SlowQuery[]} slowQueries
 */

const REFRESH_MILLIS = 5000;
const MOST_SHAPES = 100;

/**
 * @param {HTMLElement} container
 * @param {import("./cluster-parts.js").Visit} visit
 */
export function render(container, { params: { name }, signal }) {
  const body = h("div", {});
  container.append(h("h1", {}, "Queries of ", tablespaceLink(name)), body);
  poll(body, signal, REFRESH_MILLIS, () => get(`/api/tablespace/${encodeURIComponent(name)}/queries`), view);
}

/** @param {Statistics} statistics */
function view({ qnode, since, refused, droppedShapes, shapes, slowQueries }) {
  const limit = h("code", {}, "dnode.slow.query.abs.limit");
  return h(
    "div",
    { class: "cluster-page" },
    h(
      "p",
      { class: "muted" },
      `These are the queries of the QNode ${qnode} alone, since it started at `,
      moment(since),
      ".",
      refused > 0 && ` Refused before they had a shape: ${count(refused)}.`,
      droppedShapes > 0 && ` Shapes forgotten to make room: ${count(droppedShapes)}.`,
    ),
    h(
      "section",
      { id: "shapes" },
      h("h2", {}, "Shapes, by total time"),
      shapes.length === 0 && h("p", { class: "muted" }, "No query has run yet."),
      shapes.slice(0, MOST_SHAPES).map(shapeCard),
      shapes.length > MOST_SHAPES &&
        h("p", { class: "muted" }, `${count(shapes.length - MOST_SHAPES, "more shape")} took less time.`),
    ),
    h(
      "section",
      { id: "slow" },
      h("h2", {}, "Slow queries"),
      slowQueries.length === 0 && h("p", { class: "muted" }, "No recent query has taken longer than ", limit, "."),
      slowQueries.map(slowCard),
    ),
  );
}

/** @param {Shape} shape */
function shapeCard({ sql, protocol, customer, calls, totalMillis, p99Millis, rows, errors, routes, scans, indexes }) {
  const taken = Object.keys(routes).join(", ");
  return h(
    "article",
    { class: "card query-card" },
    h(
      "header",
      {},
      h("strong", {}, `${duration(totalMillis)} in all`),
      h("span", {}, `${count(calls, "call")}, p99 ${duration(p99Millis)}, ${count(rows, "row")}`),
      errors > 0 && mark("error", count(errors, "error")),
      scans?.length === 0 && mark("ok", "no scan"),
      scans !== null && scans.length > 0 && mark("warn", `scans ${scans.join(", ")}`),
      h("span", { class: "muted" }, origin(protocol, taken), customer && ", from customers"),
    ),
    h("pre", {}, sql),
    indexes.map(({ table, entry }) =>
      notice("info", "Add ", h("code", {}, JSON.stringify(entry)), ` to the indexes of ${table}, and generate again.`),
    ),
  );
}

/** @param {SlowQuery} query */
function slowCard({ at, millis, caller, protocol, sql, params, route, error }) {
  return h(
    "article",
    { class: "card query-card" },
    h(
      "header",
      {},
      h("strong", {}, `${count(millis)} ms`),
      error && mark("error", error),
      h("span", {}, `Sent by ${caller}`),
      h("span", { class: "muted" }, origin(protocol, route), ", ", moment(Date.parse(at))),
    ),
    h("pre", {}, sql),
    params.length > 0 && h("p", { class: "muted" }, `Parameters: ${params.join(", ")}`),
  );
}

/**
 * @param {string} protocol
 * @param {string | null} route
 */
function origin(protocol, route) {
  return (protocol === "postgres" ? "PostgreSQL" : "HTTP") + (route ? `, route ${route}` : "");
}

/** @param {number} millis */
function duration(millis) {
  const [value, unit] = millis < 1000 ? [millis, "ms"] : [millis / 1000, "s"];
  return `${value.toLocaleString("en", { maximumFractionDigits: 2 })} ${unit}`;
}
