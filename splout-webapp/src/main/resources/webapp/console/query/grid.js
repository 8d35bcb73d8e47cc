// The result grid. Only the rows in view exist in the page, so any number of them scrolls quickly.

import { h } from "../dom.js";
import { bytes } from "../format.js";

/** @typedef {import("./form.js").Value} Value */

const ROW_PIXELS = 28;
const ROWS_IN_VIEW = 13;
/** Browsers cap an element's height. Past this, a pixel of scrolling moves the rows by more. */
const MOST_PIXELS = 8_000_000;
const CELL_CHARACTERS = 120;
/** Matches what a reader could not see: space at either end, and characters that draw nothing. */
const UNSEEN = /(^\s+|\s+$|[\p{Cc}\u00a0\u200b\u2028-\u202e\u2066-\u2069\ufeff]+)/u;
/** @type {Record<string, string>} */
const SIGNS = { " ": "·", "\t": "→", "\n": "↵" };
/** Matches the scripts and symbols, such as Japanese, that may be twice as wide as a Latin letter. */
const WIDE = /[\u0900-\u{10ffff}]/gu;

/** @param {import("./form.js").Result} result */
export function grid({ columns, rows }) {
  const body = h("tbody");
  const most = Math.max(48, Math.floor(CELL_CHARACTERS / columns.length));
  const widths = [String(rows.length).length, ...columnWidths(columns, rows, most)];
  const head = ["#", ...columns].map((name, i) => {
    const numeric = i === 0 || isNumber(rows[0]?.[i - 1]);
    const header = h("th", { scope: "col", title: name, class: numeric ? "num" : null }, marked(name));
    header.style.width = `${widths[i] + 3}ch`;
    return header;
  });
  const table = h(
    "table",
    { "aria-rowcount": rows.length + 1 },
    h("thead", {}, h("tr", { "aria-rowindex": 1 }, head)),
    body,
  );
  const canvas = h("div", { class: "result-canvas" }, table);
  const viewport = h(
    "div",
    { class: "result-grid", tabindex: 0, role: "region", "aria-label": "Result", onscroll: draw },
    canvas,
  );
  const whole = h("pre", { class: "result-value", tabindex: 0, hidden: true });
  const fullHeight = (rows.length + 1) * ROW_PIXELS;
  const height = Math.min(fullHeight, MOST_PIXELS);
  canvas.style.height = `${height}px`;
  viewport.style.setProperty("--row", `${ROW_PIXELS}px`);
  viewport.style.maxHeight = `${ROWS_IN_VIEW * ROW_PIXELS}px`;
  let drawn = -1;

  function draw() {
    const { scrollTop, clientHeight } = viewport;
    const top = scrollTop * (height < fullHeight ? (fullHeight - clientHeight) / (height - clientHeight) : 1);
    const first = Math.max(0, Math.floor(top / ROW_PIXELS));
    canvas.style.paddingTop = `${Math.max(0, scrollTop - (top - first * ROW_PIXELS))}px`;
    if (first !== drawn) {
      drawn = first;
      body.replaceChildren(...rows.slice(first, first + ROWS_IN_VIEW + 1).map((row, i) => line(row, first + i)));
    }
  }

  /** @type {(row: Value[], index: number) => Node} */
  const line = (row, index) =>
    h(
      "tr",
      { "aria-rowindex": index + 2 },
      h("th", { scope: "row", class: "num" }, index + 1),
      row.map((value) =>
        h("td", { class: kind(value), onclick: () => reveal(value) }, marked(label(value, CELL_CHARACTERS))),
      ),
    );

  /** @param {Value} value */
  function reveal(value) {
    whole.textContent = label(value, 100_000);
    whole.hidden = false;
  }

  draw();
  return h("div", {}, viewport, whole);
}

/** @param {unknown} value */
function isNumber(value) {
  return typeof value === "number" || typeof value === "bigint" || value instanceof Number;
}

/** @param {Value} value */
function kind(value) {
  if (value === null || value === "") {
    return value === null ? "value-null" : "value-empty";
  }
  return value instanceof Uint8Array ? "value-blob" : isNumber(value) ? "num" : null;
}

/**
 * @param {Value} value
 * @param {number} most Characters, about.
 */
function label(value, most) {
  if (value instanceof Uint8Array) {
    const shown = value.subarray(0, most / 2);
    const hex = Array.from(shown, (byte) => byte.toString(16).padStart(2, "0")).join("");
    return `BLOB ${bytes(value.length)} ${hex}${shown.length < value.length ? "…" : ""}`;
  }
  const text = value === "" ? "empty" : String(value ?? "NULL");
  return text.length > most ? `${text.slice(0, most)}…` : text;
}

/**
 * Shows each character that could not be seen as a shaded sign.
 * @param {string} text
 */
function marked(text) {
  const signs = (/** @type {string} */ part) => Array.from(part, (character) => SIGNS[character] ?? "□").join("");
  return text.split(UNSEEN).map((part, i) => (i % 2 ? h("span", { class: "value-unseen" }, signs(part)) : part));
}

/**
 * In Latin letters. Every row counts, so that no number is cut and no column moves while scrolling.
 * @param {string[]} columns
 * @param {Value[][]} rows
 * @param {number} most
 */
function columnWidths(columns, rows, most) {
  const letters = (/** @type {string} */ text) => text.length + (text.match(WIDE)?.length ?? 0);
  const widths = columns.map(letters);
  for (const row of rows) {
    for (let i = 0; i < widths.length; i++) {
      if (widths[i] < most) {
        const text = label(row[i], most);
        // Only text can have wide letters, and they can at most double its width.
        const mayWiden = typeof row[i] === "string" && 2 * text.length > widths[i];
        widths[i] = Math.max(widths[i], mayWiden ? letters(text) : text.length);
      }
    }
  }
  return widths.map((width) => Math.min(width, most));
}
