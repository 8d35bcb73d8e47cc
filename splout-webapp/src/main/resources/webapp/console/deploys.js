// Deploys: start one, watch each DNode fetch, cancel, and read how the earlier ones ended.

import { get } from "./api.js";
import { changeButton, Changes } from "./changes.js";
import { dnodeLink, mark, moment, names, numeric, tablespaceLink } from "./cluster-parts.js";
import { deployForm } from "./deploy-form.js";
import { h, poll, table } from "./dom.js";
import { bytes, count } from "./format.js";

/**
 * @typedef {{dnode: string, shardsDone: number, shards: number, bytesDone: number, bytes: number}} Progress
 *
 * @typedef {object} Status
 * @property {number} version
 * @property {keyof typeof TONES} state
 * @property {string[]} tablespaces
 * @property {string} message
 * @property {Progress[]} dnodes
 * @property {unknown[]} uploads
 * @property {string[]} changes
 * @property {{tablespace: string, name: string, number: number, checks: number} | null} checking
 *
 * @typedef {{startedAt: number, sources: string[], status: Status}} Deploy
 */

const REFRESH_MILLIS = 1000;
const TONES = /** @type {const} */ ({
  RUNNING: "info",
  FINISHED: "ok",
  FAILED: "error",
  CANCELLED: "warn",
});

/**
 * @param {HTMLElement} container
 * @param {import("./cluster-parts.js").Visit} visit
 */
export function render(container, { query, signal }) {
  /** @type {Changes<Deploy[]>} */
  const changes = new Changes(() => refresh());
  const body = h("div", {});
  container.append(
    h("h1", {}, "Deploys"),
    deployForm(changes, query.get("tablespace") ?? ""),
    changes.element,
    body,
  );
  const refresh = poll(
    body,
    signal,
    REFRESH_MILLIS,
    async () => (await get("/api/cluster")).deploys,
    (/** @type {Deploy[]} */ deploys) => {
      changes.update(deploys);
      /** @param {boolean} running */
      const cards = (running) => {
        const chosen = deploys.filter(({ status }) => (status.state === "RUNNING") === running);
        return chosen.length > 0
          ? chosen.map((deploy) => card(deploy, changes))
          : [h("p", { class: "muted" }, running ? "No deploy is running." : "None has ended yet.")];
      };
      return h(
        "div",
        { class: "cluster-page" },
        h("section", { id: "running" }, h("h2", {}, "Running"), ...cards(true)),
        h("section", { id: "ended" }, h("h2", {}, "Ended"), ...cards(false)),
      );
    },
  );
}

/**
 * @param {Deploy} deploy
 * @param {Changes<Deploy[]>} changes
 */
function card({ startedAt, sources, status }, changes) {
  const { version, state, tablespaces, message, checking } = status;
  return h(
    "article",
    { class: "card deploy", id: `deploy-${version}` },
    h(
      "header",
      {},
      h("h3", {}, `Deploy ${version}`),
      mark(TONES[state], state.toLowerCase()),
      h("span", { class: "muted" }, moment(startedAt)),
      state === "RUNNING" ? cancelButton(status, changes) : "",
    ),
    ...tablespaces.map((name, i) =>
      h(
        "p",
        {},
        state === "FINISHED" ? tablespaceLink(name) : name,
        " from ",
        h("code", {}, sources[i]),
      ),
    ),
    message ? h("p", { class: state === "FAILED" ? "reason" : "muted" }, message) : "",
    status.changes.length > 0
      ? h("ul", { class: "muted", "aria-label": "Differences" }, ...status.changes.map((text) => h("li", {}, text)))
      : "",
    checking
      ? h("p", {}, `Running check ${checking.number} of ${checking.checks}, '${checking.name}' of ${checking.tablespace}…`)
      : "",
    status.uploads.length > 0
      ? h("p", { class: "muted" }, "Waiting for the deploy command to upload shards.")
      : "",
    state === "RUNNING" ? progress(status.dnodes) : "",
  );
}

/** @param {Progress[]} dnodes */
function progress(dnodes) {
  if (dnodes.length === 0) {
    return h("p", { class: "muted" }, "Choosing DNodes for the shards…");
  }
  return table(
    [names("DNode"), "Progress", ...numeric("Shards", "Fetched")],
    dnodes.map(({ dnode, shardsDone, shards, bytesDone, bytes: size }) => [
      dnodeLink(dnode),
      // Without a manifest, sizes are not known beforehand.
      h("progress", {
        max: size || shards,
        value: size ? bytesDone : shardsDone,
        "aria-label": `Progress of ${dnode}`,
      }),
      `${count(shardsDone)} of ${count(shards)}`,
      size ? `${bytes(bytesDone)} of ${bytes(size)}` : bytes(bytesDone),
    ]),
  );
}

/**
 * @param {Status} status
 * @param {Changes<Deploy[]>} changes
 */
function cancelButton({ version }, changes) {
  const question = {
    title: `Cancel deploy ${version}?`,
    consequences: ["It will change nothing: whatever serves queries now goes on serving them."],
    action: "Cancel deploy",
  };
  /** @param {Deploy} deploy */
  const runs = ({ status }) => status.version === version && status.state === "RUNNING";
  return changeButton({ id: `cancel-${version}`, "aria-label": `Cancel deploy ${version}` }, "Cancel deploy", () =>
    changes.confirm({
      question: (deploys) => (deploys.some(runs) ? question : undefined),
      path: `/api/canceldeployment?version=${version}`,
    }),
  );
}
