// Starts the deploy of one tablespace from a folder that the cluster can read.

import { SploutError } from "../splout.js";
import { get, post } from "./api.js";
import { changeButton, confirmDialog } from "./changes.js";
import { h } from "./dom.js";

/** @typedef {import("./deploys.js").Deploy} Deploy */

/**
 * @param {import("./changes.js").Changes<Deploy[]>} changes
 * @param {string} tablespace the name to start with
 */
export function deployForm(changes, tablespace) {
  const name = input({ name: "tablespace", value: tablespace });
  const folder = input({
    name: "folder",
    placeholder: "hdfs://namenode/tablespaces/shop",
    "aria-describedby": "folder-hint",
  });
  const copies = input({ name: "replication", type: "number", min: "1", max: "1000", placeholder: "same" });
  copies.required = false;
  const keepInit = h("input", { type: "checkbox", name: "keep-init", checked: true });
  const start = changeButton({ class: "primary" }, "Start deploy");
  const form = h(
    "form",
    { class: "card deploy-form" },
    h("label", { class: "field" }, "Tablespace", name),
    h("label", { class: "field wide" }, "Folder", folder),
    h("label", { class: "field narrow" }, "Copies", copies),
    start,
    h(
      "p",
      { class: "muted", id: "folder-hint" },
      "The folder that ",
      h("code", {}, "generate"),
      " wrote, as a full path or URI that the nodes can read. For a folder that only your machine has, use ",
      h("code", {}, "bin/splout deploy"),
      ".",
    ),
    h("label", { class: "choice" }, keepInit, "Keep the init statements of the version that is serving"),
  );

  async function deploy() {
    const request = { tablespace: name.value.trim(), data_uri: folder.value.trim() };
    /** @type {string[]} */
    const existing = await get("/api/tablespaces");
    const serving = existing.includes(request.tablespace) ? await servingVersion(request.tablespace) : undefined;
    if (!serving && !(await confirmNewName(request.tablespace, existing))) {
      return;
    }
    // A redeploy must not lose copies or init statements because a field was left alone.
    const replication = copies.valueAsNumber || (serving?.replication ?? 1);
    const initStatements = keepInit.checked ? (serving?.initStatements ?? []) : [];
    const version = await startDeploy({ ...request, replication, initStatements });
    if (version === undefined) {
      await changes.report(() => ({ tone: "warn", text: "Nothing was deployed." }));
      return;
    }
    // Without a folder, pressing Enter once more cannot start the same deploy again.
    folder.value = "";
    await changes.report((deploys) => news(deploys, version, initStatements));
  }

  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (start.ariaDisabled !== "true") {
      start.ariaDisabled = "true";
      await deploy().catch((error) => changes.fail(error));
      start.ariaDisabled = "false";
    }
  });
  return form;
}

/**
 * Asks before it forces a deploy that the comparison with the live version refuses.
 * @param {{tablespace: string} & Record<string, unknown>} request
 * @returns {Promise<number | undefined>} The new version, or undefined if the user declined.
 */
async function startDeploy(request) {
  try {
    return (await post("/api/deploy", [request])).version;
  } catch (error) {
    if (!(error instanceof SploutError && error.code === "deploy_refused")) {
      throw error;
    }
    const agreed = await confirmDialog({
      title: `Replace the live version of ${request.tablespace}?`,
      // The differences stand between the refusal's opening line and its advice on forcing.
      consequences: [...error.message.split("\n").slice(1, -1), "The new version's checks must still pass."],
      action: "Deploy anyway",
    });
    return agreed ? (await post("/api/deploy", [{ ...request, force: true }])).version : undefined;
  }
}

/** @param {string} name */
async function servingVersion(name) {
  /** @type {import("./tablespace.js").Details} */
  const { version, versions } = await get(`/api/tablespace/${encodeURIComponent(name)}/details`);
  return versions.find((kept) => kept.version === version);
}

/**
 * A new name that differs from an existing one only in its case or punctuation is likely a slip.
 * @param {string} name
 * @param {string[]} existing
 */
async function confirmNewName(name, existing) {
  const plain = (/** @type {string} */ text) => text.toLowerCase().replace(/[-_.]/g, "");
  const similar = existing.find((other) => plain(other) === plain(name));
  return (
    similar === undefined ||
    confirmDialog({
      title: `Create a second tablespace, ${name}?`,
      consequences: [`${similar} exists, and would stay as it is. To update it, go back and write its name exactly.`],
      action: `Create ${name}`,
    })
  );
}

/**
 * What has become of the deploy that this form started.
 * @param {Deploy[]} deploys
 * @param {number} version
 * @param {string[]} kept The init statements that it took over.
 * @returns {import("./changes.js").Outcome | undefined}
 */
function news(deploys, version, kept) {
  const init = kept.length > 0 ? ` It keeps these init statements: ${kept.join("; ")}` : "";
  switch (deploys.find(({ status }) => status.version === version)?.status.state) {
    case "RUNNING":
      return { tone: "info", text: `Started deploy ${version}.${init}` };
    case "FINISHED":
      return { tone: "ok", text: `Deploy ${version} finished.${init}` };
    case "FAILED":
      return { tone: "error", text: `Deploy ${version} failed, and changed nothing. The reason is below.` };
    case "CANCELLED":
      return { tone: "warn", text: `Deploy ${version} was cancelled, and changed nothing.` };
    default:
      return undefined;
  }
}

/** @param {Record<string, string>} props */
function input(props) {
  return h("input", { type: "text", required: true, autocapitalize: "off", ...props });
}
