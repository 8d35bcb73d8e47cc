// The first page: whether the cluster is well, what it serves, and how busy it is.

import { get, token } from "./api.js";
import { mark, names, numeric } from "./cluster-parts.js";
import { h, notice, poll, table } from "./dom.js";
import { ago, bytes, count, time } from "./format.js";
import { psql } from "./query/snippets.js";
import { watchTraffic } from "./traffic.js";

/**
 * The answer of `/api/cluster`.
 * @typedef {object} Cluster
 * @property {keyof typeof HEALTH} health
 * @property {string[]} problems
 * @property {string[]} qnodes
 * @property {{name: string, zone: string, state: keyof typeof DNODE_STATES, shards: number,
 *   bytes: number}[]} dnodes
 * @property {Tablespace[]} tablespaces
 * @property {{status: {version: number, state: string, tablespaces: string[], message: string}}[]} deploys
 */

/**
 * @typedef {{name: string, version: number, createdAt: number, shards: number, bytes: number,
 *   rows: number | null, replication: number, shardsUnavailable: number,
 *   shardsUnderReplicated: number}} Tablespace
 */

const HEALTH = /** @type {const} */ ({
  HEALTHY: ["ok", "The cluster is healthy"],
  DEGRADED: ["warn", "The cluster needs attention"],
  UNAVAILABLE: ["error", "Some data cannot be queried"],
});

const DNODE_STATES = /** @type {const} */ ({
  LIVE: ["ok", "Live"],
  DRAINING: ["warn", "Draining"],
  DRAINED: ["info", "Drained"],
  MISSING: ["error", "Missing"],
});

const REFRESH_MILLIS = 2000;
const DISMISSED_PREFIX = "splout.dismissed.";

/**
 * @param {HTMLElement} container
 * @param {import("./app.js").Visit} visit
 */
export function render(container, { signal, role }) {
  container.classList.add("overview");
  if (role !== "admin") {
    poll(container, signal, 5 * REFRESH_MILLIS, () => get("/api/tablespaces"), readerView);
    return;
  }
  const summary = h("div");
  const traffic = h("section", { id: "traffic", hidden: true });
  container.append(summary, traffic);
  const load = async () => {
    /** @type {Cluster} */
    const cluster = await get("/api/cluster");
    // The ages are part of the data, so that they are redrawn as time passes.
    return { cluster, ages: cluster.tablespaces.map(({ createdAt }) => ago(createdAt)) };
  };
  poll(summary, signal, REFRESH_MILLIS, load, ({ cluster }) => {
    const empty = cluster.tablespaces.length === 0;
    traffic.hidden = empty;
    return [
      health(cluster),
      deployNews(cluster),
      empty ? firstSteps() : tablespaces(cluster),
      nodes(cluster),
    ];
  });
  watchTraffic(traffic, signal);
}

/** @param {Cluster} cluster */
function health({ health, problems, qnodes, dnodes, tablespaces }) {
  const [tone, headline] = HEALTH[health];
  const live = dnodes.filter(({ state }) => state !== "MISSING").length;
  const served = `${count(tablespaces.length, "tablespace")} on ${count(live, "live DNode")}`;
  const banner = notice(
    tone,
    h("h1", {}, headline),
    h("p", {}, `${served}, behind ${count(qnodes.length, "QNode")}.`),
    problems.length > 0 && h("ul", {}, problems.map((problem) => h("li", {}, problem))),
  );
  banner.classList.add("health");
  return banner;
}

/**
 * The deploys that run, and those that failed and were neither tried again nor dismissed.
 * @param {Cluster} cluster
 */
function deployNews({ deploys }) {
  const attempts = deploys.map(({ status }) => status).filter(({ state }) => state !== "CANCELLED");
  return attempts.map(({ state, version, tablespaces, message }) => {
    const link = h("a", { href: "#/deploys" }, `Deploy ${version} of ${tablespaces.join(", ")}`);
    if (state === "RUNNING") {
      return notice("info", link, " is running.");
    }
    const triedAgain = tablespaces.every((name) =>
      attempts.some((other) => other.version > version && other.tablespaces.includes(name)),
    );
    return state === "FAILED" && !triedAgain && dismissible(version, link, ` failed. ${message} `);
  });
}

/**
 * A warning about a deploy, which this browser shows until the reader dismisses it.
 * @param {number} version
 * @param {...import("./dom.js").Child} content
 */
function dismissible(version, ...content) {
  const key = DISMISSED_PREFIX + version;
  const onclick = () => {
    localStorage.setItem(key, "true");
    warning.remove();
  };
  const warning = notice("warn", content, h("button", { id: `dismiss-${version}`, onclick }, "Dismiss"));
  return localStorage.getItem(key) === null && warning;
}

function firstSteps() {
  const qnode = `-q ${location.origin}${token() ? " --token TOKEN" : ""}`;
  return h(
    "section",
    { class: "card" },
    h("h2", {}, "Nothing is deployed yet"),
    h("h3", {}, "Serve one file"),
    h("p", {}, "Stop this server, and start it with your file and the column that you look rows up by."),
    h("pre", {}, "bin/splout serve sales.csv --key client_id"),
    h("h3", {}, "Deploy to this server"),
    h("p", {}, "Describe your tables in a descriptor, build their shards, and deploy them. This page will follow."),
    h("pre", {}, `bin/splout generate -tf tablespace.json -o out\nbin/splout deploy ${qnode} -root out -ts NAME`),
    h("p", {}, "With a folder already built, ", h("a", { href: "#/deploys" }, "start a deploy here"), "."),
    h("h3", {}, "See an example"),
    h("p", {}, "Stop this server, and run ", h("code", {}, "bin/splout demo"), "."),
  );
}

/** @param {Cluster} cluster */
function tablespaces({ tablespaces }) {
  const figures = numeric("Rows", "Size", "Shards", "Copies", "Version");
  const rows = tablespaces.map((each) => [
    h("a", { href: `#/tablespaces/${encodeURIComponent(each.name)}` }, each.name),
    availability(each),
    count(each.rows),
    bytes(each.bytes),
    count(each.shards),
    count(each.replication),
    each.version,
    h("span", { title: time(each.createdAt) }, ago(each.createdAt)),
    queryLink(each.name, "Query"),
  ]);
  return listing("Tablespaces", table([names("Name"), "State", ...figures, "Deployed", h("td")], rows));
}

/** @param {Tablespace} tablespace */
function availability({ shardsUnavailable, shardsUnderReplicated }) {
  if (shardsUnavailable > 0) {
    return mark("error", `${count(shardsUnavailable, "shard")} unavailable`);
  }
  return shardsUnderReplicated > 0
    ? mark("warn", `${count(shardsUnderReplicated, "shard")} short of copies`)
    : mark("ok", "Serving");
}

/** @param {Cluster} cluster */
function nodes({ qnodes, dnodes }) {
  const rows = [
    ...dnodes.map(({ name, zone, state, shards, bytes: size }) => [
      h("a", { href: `#/dnodes/${encodeURIComponent(name)}` }, name),
      mark(DNODE_STATES[state][0], DNODE_STATES[state][1]),
      zone ? `DNode in zone ${zone}` : "DNode",
      count(shards),
      bytes(size),
    ]),
    ...qnodes.map((name, index) => [
      name,
      mark("ok", "Live"),
      index === 0 ? "QNode, runs the controller" : "QNode",
      "",
      "",
    ]),
  ];
  return listing("Nodes", table([names("Name"), "State", "Role", ...numeric("Shards", "Size")], rows));
}

/** @param {string[]} readable The tablespaces that the caller may read. */
function readerView(readable) {
  const cards = readable.map((name) => h("div", { class: "card" }, queryLink(name, name)));
  const example = readable.length === 1 ? readable[0] : "TABLESPACE";
  return [
    h("h1", {}, "Tablespaces"),
    h("p", {}, readable.length > 0 ? "Pick one to query." : "Nothing that you may read is deployed yet."),
    h("div", { class: "cards" }, cards),
    h("p", {}, "PostgreSQL's clients connect to the same port:"),
    h("pre", { id: "connection" }, psql(example, token() !== undefined)),
    h("p", { class: "muted" }, "Health, nodes and deploys need the admin token."),
  ];
}

/**
 * @param {string} tablespace
 * @param {string} text
 */
function queryLink(tablespace, text) {
  const href = `#/query?${new URLSearchParams({ tablespace })}`;
  return h("a", { href, "aria-label": `Query ${tablespace}` }, text);
}

/**
 * @param {string} title
 * @param {Node} content
 */
function listing(title, content) {
  return h("section", { class: "listing", "aria-label": title }, h("h2", {}, title), content);
}
