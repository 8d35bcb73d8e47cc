// The console's router: the address's hash picks a page. All pages are loaded at the start, because
// a browser never tries a module again once it has failed to load.
// What the tab's token may do decides which pages are on offer.

import { SploutError } from "../splout.js";
import { keepToken, roleOf, session, token } from "./api.js";
import { render as deploys } from "./deploys.js";
import { render as dnode } from "./dnode.js";
import { h, notice } from "./dom.js";
import { render as overview } from "./overview.js";
import { clearHistory } from "./query/history.js";
import { render as query } from "./query/page.js";
import { signInForm } from "./sign-in.js";
import { render as statistics } from "./statistics.js";
import { render as tablespace } from "./tablespace.js";

/**
 * What a page's `render(container, visit)` is told. The signal aborts when the reader leaves.
 * @typedef {object} Visit
 * @property {Record<string, string>} params
 * @property {URLSearchParams} query
 * @property {AbortSignal} signal
 * @property {import("./api.js").Role} role
 */

const PAGES = [
  { path: /^\/?$/, render: overview, title: "Overview", forReaders: true },
  { path: /^\/query$/, render: query, title: "Query", forReaders: true },
  { path: /^\/tablespaces\/(?<name>[^/]+)$/, render: tablespace, title: "Tablespace" },
  { path: /^\/tablespaces\/(?<name>[^/]+)\/queries$/, render: statistics, title: "Queries" },
  { path: /^\/deploys$/, render: deploys, title: "Deploys" },
  { path: /^\/dnodes\/(?<name>.+)$/, render: dnode, title: "DNode" },
];

const RETRY_MILLIS = 1000;

const main = /** @type {HTMLElement} */ (document.getElementById("main"));
const account = /** @type {HTMLElement} */ (document.getElementById("account"));
let leaving = new AbortController();
/** @type {import("./api.js").Role | undefined} */
let role;

/** Ends the page that is shown, and gives the next one its place. */
function turnPage() {
  leaving.abort();
  leaving = new AbortController();
  document.querySelector("dialog")?.close();
  const container = h("div");
  main.replaceChildren(container);
  return { container, signal: leaving.signal };
}

async function route() {
  const { container, signal } = turnPage();
  try {
    if (!role) {
      container.append(h("p", { class: "muted", role: "status" }, "Loading…"));
      const found = await roleOf(token());
      signal.throwIfAborted();
      role = found;
      container.replaceChildren();
    }
    if (role === "nobody") {
      askForToken();
    } else {
      await showPage(container, signal, role);
    }
  } catch (error) {
    container.replaceChildren(
      notice("error", error instanceof Error ? error.message : String(error)),
      h("button", { onclick: route }, "Try again"),
    );
    if (error instanceof SploutError && error.code === "unavailable") {
      routeOnceAnswered(signal);
    }
  }
}

/**
 * Shows the page again as soon as the QNode answers, unless the reader has left it by then.
 * @param {AbortSignal} signal
 */
async function routeOnceAnswered(signal) {
  while (!signal.aborted) {
    await new Promise((resolve) => setTimeout(resolve, RETRY_MILLIS));
    const answered = await roleOf(token()).catch(() => false);
    if (answered && !signal.aborted) {
      route();
    }
  }
}

/**
 * @param {HTMLElement} container
 * @param {AbortSignal} signal
 * @param {import("./api.js").Role} role
 */
async function showPage(container, signal, role) {
  const [path, ...search] = location.hash.slice(1).split("?");
  const { page, params } = pageAt(path);
  showMasthead(params.name ?? page?.title ?? "No such page", page);
  if (!page) {
    container.append(h("h1", {}, "No such page"), h("a", { href: "#/" }, "Go to the overview"));
  } else if (role !== "admin" && !page.forReaders) {
    const reason = [
      token() && "You are signed in with a read token, which only queries. ",
      "This page needs the admin token. ",
      h("a", { href: "#/" }, "Go to the overview"),
    ];
    container.append(signInForm(reason, useToken, true));
  } else {
    await page.render(container, { params, query: new URLSearchParams(search.join("?")), signal, role });
  }
}

/**
 * A path that cannot be decoded, such as one that ends in `%`, names no page.
 * @param {string} path
 * @returns {{page?: (typeof PAGES)[number], params: Visit["params"]}}
 */
function pageAt(path) {
  const page = PAGES.find((each) => each.path.test(path));
  const groups = Object.entries(page?.path.exec(path)?.groups ?? {});
  try {
    return { page, params: Object.fromEntries(groups.map(([name, text]) => [name, decodeURIComponent(text)])) };
  } catch {
    return { params: {} };
  }
}

/**
 * @param {string} title
 * @param {(typeof PAGES)[number]} [current]
 */
function showMasthead(title, current) {
  document.title = `${title} · Splout`;
  for (const link of document.querySelectorAll(".masthead nav a")) {
    const { page } = pageAt(link.getAttribute("href")?.slice(1) ?? "");
    link.ariaCurrent = page === current ? "page" : null;
    link.toggleAttribute("hidden", role !== "admin" && !(role === "reader" && page?.forReaders));
  }
  account.replaceChildren();
  if (role === "reader") {
    account.append(h("span", { class: "badge" }, "Read only"));
  }
  if (token()) {
    account.append(h("button", { onclick: signOut }, "Sign out"));
  } else if (role === "reader") {
    account.append(h("button", { onclick: askForToken }, "Sign in"));
  }
}

/** The next user of this browser may see neither the queries nor the address of the last page. */
function signOut() {
  clearHistory();
  history.replaceState(null, "", "#/");
  useToken(undefined, undefined);
}

/** The address stays as it is, so that signing in leads to the page that was asked for. */
function askForToken() {
  const refused = token() !== undefined;
  if (refused || role === "admin") {
    keepToken(undefined);
    role = "nobody";
  }
  const { container } = turnPage();
  const reason = refused ? "Your token is no longer accepted." : "Enter a token for this QNode.";
  showMasthead("Sign in");
  container.append(signInForm(reason, useToken));
  container.querySelector("input")?.focus();
}

/**
 * @param {string | undefined} newToken
 * @param {import("./api.js").Role | undefined} newRole
 */
function useToken(newToken, newRole) {
  keepToken(newToken);
  role = newRole;
  main.focus({ preventScroll: true });
  route();
}

session.addEventListener("unauthorized", () => role !== "nobody" && askForToken());
// Unlike hashchange, popstate also fires when Back leads to another query at the same address.
addEventListener("popstate", () => {
  main.focus({ preventScroll: true });
  scrollTo(0, 0);
  route();
});
// The browser may bring back a page that it kept from before a change of token.
addEventListener("pageshow", ({ persisted }) => persisted && useToken(token(), undefined));
// A link to the page that is already open keeps what the page holds, yet must leave the sign-in form.
document.querySelector(".masthead")?.addEventListener("click", (event) => {
  const { target, ctrlKey, metaKey, shiftKey } = /** @type {MouseEvent} */ (event);
  const again = target instanceof HTMLAnchorElement && (target.ariaCurrent || target.hash === location.hash);
  if (again && !(ctrlKey || metaKey || shiftKey)) {
    event.preventDefault();
    if (main.querySelector(".sign-in")) {
      route();
    }
  }
});
route();
