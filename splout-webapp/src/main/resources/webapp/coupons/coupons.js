// A shop's page on Splout's client: one query picks a client's coupons.
// The address holds the form's fields, so a result can be bookmarked, and Back shows the one before.
// With a customer's token, as in /coupons/#token=..., the token decides whose rows the query sees.

import { SploutClient, SploutError } from "../splout.js";

const TABLESPACE = "retail_example";

const form = document.forms[0];
let running = new AbortController();

find("#print").addEventListener("click", () => print());
form.addEventListener("submit", (event) => {
  event.preventDefault();
  const by = form.by.value;
  const search = `?${new URLSearchParams(form.client.disabled ? { by } : { client: form.client.value, by })}`;
  if (search !== location.search) {
    history.pushState(history.state, "", search);
  }
  showAddress();
});
addEventListener("popstate", showAddress);
addEventListener("pageshow", ({ persisted }) => persisted && showAddress());
showAddress();

/** Makes the form and the coupons agree with the address. */
function showAddress() {
  const token = takeToken();
  const address = new URLSearchParams(location.search);
  const client = token ? "" : (address.get("client")?.trim() ?? "");
  const bySubCategory = address.get("by") === "sub_category";
  form.client.value = client;
  form.client.disabled = Boolean(token);
  find(".field").hidden = Boolean(token);
  form.by.value = bySubCategory ? "sub_category" : "category";
  running.abort();
  running = new AbortController();
  find("#coupons").replaceChildren();
  find("#print").hidden = true;
  find("#message").textContent = token || client ? "Finding your coupons…" : "Enter the id on your loyalty card.";
  if (token || client) {
    showCoupons({ token, client }, bySubCategory, running.signal);
  }
}

/**
 * Moves a token from the address's fragment into the history entry's state. There it outlasts a
 * reload, but it is no part of an address that is copied, bookmarked or printed.
 * @returns {string | undefined}
 */
function takeToken() {
  // A JWT begins with "ey", so one is recognised without "token=" too.
  const token = /^#(?:token=|(?=ey))([^&]+)/.exec(location.hash)?.[1];
  if (token) {
    history.replaceState({ token }, "", location.pathname + location.search);
  }
  return history.state?.token;
}

/**
 * @param {boolean} bySubCategory
 * @param {boolean} byClient False if a token already limits the rows to one client's.
 */
function couponsSql(bySubCategory, byClient) {
  const [shelf, counts] = bySubCategory
    ? ["sub_category", "retail_top_subcategories"]
    : ["category", "retail_top_categories"];
  return `
    SELECT product, ${shelf} AS shelf, count
    FROM promotional_products JOIN ${counts} USING (${shelf})
    ${byClient ? "WHERE client_id = :client" : ""}
    ORDER BY count DESC, product LIMIT 5`;
}

/**
 * @param {{token: string | undefined, client: string}} visitor Has a token or else a client's id.
 * @param {boolean} bySubCategory
 * @param {AbortSignal} signal
 */
async function showCoupons({ token, client }, bySubCategory, signal) {
  const message = find("#message");
  try {
    // Bound as text, the id matches an integer column or a text one.
    const params = token ? undefined : { client };
    const sql = couponsSql(bySubCategory, !token);
    const { objects } = await new SploutClient({ token }).query(TABLESPACE, sql, { params, signal });
    find("#coupons").replaceChildren(...objects.map(coupon));
    find("#print").hidden = objects.length === 0;
    const [whom, advice] = token ? ["you", "Try"] : [`client ${client}`, "Check the id, or try"];
    message.textContent = objects.length
      ? `Picked for ${whom}`
      : `We have no coupons for ${whom} yet. ${advice} after your next visit.`;
  } catch (error) {
    if (!signal.aborted) {
      message.textContent = explain(error, Boolean(token));
    }
  }
}

/** @param {Record<string, import("../splout.js").Value>} row */
function coupon({ product, shelf, count }) {
  const card = document.importNode(document.getElementsByTagName("template")[0].content, true);
  find(".product", card).textContent = String(product);
  find(".shelf", card).textContent = String(shelf);
  find(".reason", card).textContent = `Purchases from this shelf: ${count}`;
  return card;
}

/**
 * @param {unknown} error
 * @param {boolean} sentToken
 */
function explain(error, sentToken) {
  if (error instanceof SploutError && error.status === 429) {
    return "That was a lot of requests. Please try again in a moment.";
  }
  if (error instanceof SploutError && sentToken && [401, 403].includes(error.status)) {
    return error.message.includes("expired")
      ? "This link has expired. Ask the shop for a new one."
      : `This link does not open any coupons. ${error.message}`;
  }
  switch (error instanceof SploutError && error.code) {
    case "unavailable":
    case "overloaded":
    case "query_timeout":
      return "Sorry, we cannot fetch your coupons just now. Please try again in a moment.";
    case "unknown_tablespace":
      return `${TABLESPACE} is not deployed here. Run “bin/splout demo” and open the page it names.`;
    case "unauthenticated":
    case "forbidden":
      return `This server needs a token. Open the page with a customer's, as /coupons/#token=TOKEN, or add ${TABLESPACE} to the setting auth.public.tablespaces.`;
    default:
      return `Sorry, we cannot fetch your coupons. ${error instanceof Error ? error.message : error}`;
  }
}

/**
 * @param {string} selector
 * @param {ParentNode} [parent]
 */
function find(selector, parent = document) {
  return /** @type {HTMLElement} */ (parent.querySelector(selector));
}
