// One tablespace: its tables, its shards and who holds them, and the versions it can go back to.

import { get, token } from "./api.js";
import { changeButton, Changes } from "./changes.js";
import { dnodeLink, figures, mark, moment, names, numeric, queryHref } from "./cluster-parts.js";
import { h, notice, poll, table } from "./dom.js";
import { bytes, count } from "./format.js";
import { psql } from "./query/snippets.js";
import { shardList } from "./shard-list.js";
import { shardPicture } from "./shard-picture.js";
import { answers, liveCopies } from "./shards.js";
import { drop, switchAction, switchTo } from "./tablespace-changes.js";
import { tablesView } from "./tablespace-tables.js";

/**
 * @typedef {object} KeptVersion
 * @property {number} version
 * @property {number} createdAt
 * @property {number} shards
 * @property {number} bytes
 * @property {number | null} rows
 * @property {number} shardsUnavailable
 * @property {number} replication
 * @property {string[]} initStatements
 *
 * @typedef {object} Details
 * @property {string} name
 * @property {number} version
 * @property {number} replication
 * @property {string[]} keyTypes
 * @property {import("./tablespace-tables.js").Table[]} tables
 * @property {import("./shards.js").Shard[]} shards
 * @property {KeptVersion[]} versions
 *
 * @typedef {object} State
 * @property {Details} details
 * @property {{version: number, tablespaces: string[]}[]} deploys Those of this tablespace that run.
 */

const REFRESH_MILLIS = 3000;

/**
 * @param {HTMLElement} container
 * @param {import("./cluster-parts.js").Visit} visit
 */
export function render(container, { params: { name }, signal }) {
  /** @type {Changes<State>} */
  const changes = new Changes(() => refresh());
  const list = shardList();
  /** @type {{basis: string, view: Node} | undefined} Drawn anew only when it can differ. */
  let tables;
  const body = h("div", {});
  // It lies outside of what each refresh draws anew, so that a selection in it lasts.
  const connection = h("pre", { id: "connection" }, psql(name, token() !== undefined));
  container.append(
    h(
      "header",
      { class: "page-title" },
      h("h1", {}, name),
      h(
        "span",
        {},
        h("a", { id: "statistics", href: `#/tablespaces/${encodeURIComponent(name)}/queries` }, "See what runs"),
        " · ",
        h("a", { href: queryHref({ tablespace: name }) }, "Query this tablespace"),
      ),
    ),
    connection,
    changes.element,
    body,
  );
  const refresh = poll(
    body,
    signal,
    REFRESH_MILLIS,
    () => load(name),
    (state) => {
      const { details } = state;
      changes.update(state);
      const focused = document.activeElement;
      if (focused instanceof HTMLElement && body.contains(focused)) {
        // The parts that outlive a drawing lose the focus as they move into the next.
        queueMicrotask(() => focused.focus({ preventScroll: true }));
      }
      list.update(details);
      const basis = `${details.version} ${details.shards.some((shard) => liveCopies(shard) > 0)}`;
      if (tables?.basis !== basis) {
        tables = { basis, view: tablesView(details, signal) };
      }
      return h(
        "div",
        { class: "cluster-page" },
        warning(details),
        summary(details),
        h("section", { id: "tables" }, h("h2", {}, "Tables"), tables.view),
        h(
          "section",
          { id: "shards" },
          h("h2", {}, "Shards"),
          shardPicture(details.shards, details.replication, list.goTo),
          list.element,
        ),
        h("section", { id: "holders" }, h("h2", {}, "DNodes"), holders(details)),
        h("section", { id: "versions" }, h("h2", {}, "Versions"), versions(details, changes)),
        dropButton(name, changes),
      );
    },
  );
}

/**
 * @param {string} name
 * @returns {Promise<State>}
 */
async function load(name) {
  /** @type {[Details, import("./overview.js").Cluster]} */
  const [details, cluster] = await Promise.all([
    get(`/api/tablespace/${encodeURIComponent(name)}/details`),
    get("/api/cluster"),
  ]);
  const deploys = cluster.deploys
    .filter(({ status }) => status.state === "RUNNING" && status.tablespaces.includes(name))
    .map(({ status: { version, tablespaces } }) => ({ version, tablespaces }));
  return { details, deploys };
}

/** @param {Details} details */
function warning({ name, shards, replication }) {
  const lost = shards.filter((shard) => liveCopies(shard) === 0);
  const few = shards.filter((shard) => liveCopies(shard) < replication).length;
  const all = count(shards.length);
  if (lost.length > 0) {
    return notice(
      "error",
      `Shards with no live copy: ${count(lost.length)} of ${all}. Queries for their keys fail. `,
      remedy(name, lost.flatMap((shard) => shard.copies)),
    );
  }
  return few === 0
    ? ""
    : notice(
        "warn",
        `${count(few)} of ${all} shards lack some of their ${replication} copies. Every key can still be queried.`,
      );
}

/**
 * @param {string} tablespace
 * @param {import("./shards.js").Copy[]} copies Those of the shards that have no live copy.
 */
function remedy(tablespace, copies) {
  const down = new Set(copies.filter(({ state }) => state === "MISSING").map(({ dnode }) => dnode));
  const missing = [...down].join(", ");
  if (copies.some(({ fetchFailed }) => fetchFailed)) {
    return [
      "Fetching them again failed, so the tablespace needs ",
      h("a", { href: `#/deploys?${new URLSearchParams({ tablespace })}` }, "a new deploy"),
      missing ? `, unless a missing DNode returns: ${missing}.` : ".",
    ];
  }
  if (missing) {
    return `Start the missing DNodes: ${missing}.`;
  }
  return copies.length > 0 ? "They are being fetched again." : "They wait for a DNode that can take them.";
}

/** @param {Details} details */
function summary({ version, versions, keyTypes, replication }) {
  const [current] = versions.filter((kept) => kept.version === version);
  return figures({
    Version: String(version),
    Rows: count(current.rows),
    Size: bytes(current.bytes),
    Shards: count(current.shards),
    "Copies wanted": count(replication),
    Key: keyTypes.join(" + ") || "text",
  });
}

/** @param {Details} details */
function holders({ shards }) {
  /** @type {Map<string, {placed: number, held: number, size: number, down: boolean, failed: boolean}>} */
  const dnodes = new Map();
  for (const shard of shards) {
    for (const copy of shard.copies) {
      const sum = dnodes.get(copy.dnode) ?? { placed: 0, held: 0, size: 0, down: false, failed: false };
      sum.placed++;
      sum.held += Number(answers(copy));
      sum.size += shard.bytes;
      sum.down = copy.state === "MISSING";
      sum.failed ||= copy.fetchFailed;
      dnodes.set(copy.dnode, sum);
    }
  }
  if (dnodes.size === 0) {
    return h("p", { class: "muted" }, "No DNode is assigned a shard of this version.");
  }
  return table(
    [names("DNode"), "State", ...numeric("Shards held", "Size")],
    [...dnodes]
      .sort(([a], [b]) => a.localeCompare(b))
      .map(([name, holder]) => [
        holder.down ? name : dnodeLink(name),
        holderState(holder),
        `${count(holder.held)} of ${count(holder.placed)}`,
        bytes(holder.size),
      ]),
  );
}

/** @param {{placed: number, held: number, down: boolean, failed: boolean}} holder */
function holderState({ placed, held, down, failed }) {
  if (down || failed) {
    return mark("error", down ? "missing" : "fetch failed");
  }
  return held < placed ? mark("warn", "fetching") : mark("ok", "ready");
}

/**
 * @param {Details} details
 * @param {Changes<State>} changes
 */
function versions(details, changes) {
  const withInit = details.versions.some((kept) => kept.initStatements.length > 0);
  const init = withInit ? ["Init statements"] : [];
  return table(
    ["Version", "State", "Deployed", ...numeric("Rows", "Size", "Shards", "Copies"), ...init],
    details.versions.map((kept) => [
      String(kept.version),
      kept.version === details.version
        ? mark("ok", "serving")
        : kept.shardsUnavailable > 0
          ? mark("error", `${count(kept.shardsUnavailable, "shard")} unavailable`)
          : switchButton(details, kept.version, changes),
      moment(kept.createdAt),
      count(kept.rows),
      bytes(kept.bytes),
      count(kept.shards),
      count(kept.replication),
      ...(withInit ? [h("code", {}, kept.initStatements.join("; "))] : []),
    ]),
  );
}

/**
 * @param {Details} details
 * @param {number} version
 * @param {Changes<State>} changes
 */
function switchButton({ name, version: current }, version, changes) {
  return changeButton({ id: `switch-${version}` }, `${switchAction(version, current)} to ${version}`, () =>
    changes.confirm(switchTo(name, version)),
  );
}

/**
 * @param {string} name
 * @param {Changes<State>} changes
 */
function dropButton(name, changes) {
  const button = changeButton({ id: "drop", class: "danger" }, "Drop tablespace", async () => {
    if ((await changes.confirm(drop(name))) && changes.element.isConnected) {
      location.replace("#/");
    }
  });
  return h("div", { class: "toolbar" }, button);
}
