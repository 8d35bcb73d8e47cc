// A query as a shell command or a program. The token is named in them, and never written out.

import { SploutReal, stringifyJson } from "../../splout.js";

/** @typedef {import("./form.js").Request} Request */

/**
 * For a POSIX shell.
 * @param {Request} request
 * @param {boolean} signedIn
 */
export function curl({ tablespace, sql, options }, signedIn) {
  const url = `${location.origin}/api/sql/${encodeURIComponent(tablespace)}`;
  // JSON escapes the other control characters, on which a terminal would act.
  const body = escaped(stringifyJson({ sql, ...options }), /[\u007f-\u009f]/g);
  const authorization = signedIn ? ' -H "Authorization: Bearer $SPLOUT_TOKEN"' : "";
  return `curl -sS ${shellWord(url)}${authorization} -d ${shellWord(body)}`;
}

/**
 * @param {Request} request
 * @param {boolean} signedIn
 */
export function javascript({ tablespace, sql, options }, signedIn) {
  const values = [tablespace, sql, ...(Object.keys(options).length ? [options] : [])];
  const hasReal = Object.values(options.params ?? {}).some((value) => value instanceof SploutReal);
  return [
    `// For Node, save ${location.origin}/splout.js as splout.mjs.`,
    `import { SploutClient${hasReal ? ", SploutReal" : ""} } from "./splout.mjs";`,
    "",
    `const client = new SploutClient({ qnodes: ${literal(location.origin)}${
      signedIn ? ", token: process.env.SPLOUT_TOKEN" : ""
    } });`,
    "const { objects } = await client.query(",
    ...values.map((value) => `  ${literal(value)},`),
    ");",
    "console.dir(objects, { maxArrayLength: null, maxStringLength: null });",
  ].join("\n");
}

/**
 * Opens psql on a tablespace. PostgreSQL's protocol is served on the port that served this page.
 * @param {string} tablespace
 * @param {boolean} signedIn
 */
export function psql(tablespace, signedIn) {
  const secure = location.protocol === "https:";
  const address = `${location.hostname}:${location.port || (secure ? 443 : 80)}`;
  const url = `postgresql://${address}/${encodeURIComponent(tablespace)}${secure ? "?sslmode=verify-full" : ""}`;
  return `${signedIn ? 'PGPASSWORD="$SPLOUT_TOKEN" ' : ""}psql ${shellWord(url)}`;
}

/** @param {string} text */
function shellWord(text) {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

/**
 * @param {string} json
 * @param {RegExp} characters
 */
function escaped(json, characters) {
  return json.replace(characters, (found) => `\\u${found.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/**
 * @param {unknown} value
 * @returns {string}
 */
function literal(value) {
  if (typeof value === "string") {
    // So that it cannot end a script element either.
    return escaped(JSON.stringify(value), /<(?=[/!])|[\u007f-\u009f]/g);
  }
  if (value instanceof SploutReal) {
    return `new SploutReal(${value.toString()})`;
  }
  if (Array.isArray(value)) {
    return `[${value.map(literal).join(", ")}]`;
  }
  if (value !== null && typeof value === "object") {
    // Only as a computed name is __proto__ an ordinary property.
    const fields = Object.entries(value).map(
      ([name, field]) => `${/^[a-z]\w*$/i.test(name) ? name : `[${literal(name)}]`}: ${literal(field)}`,
    );
    return `{ ${fields.join(", ")} }`;
  }
  return typeof value === "bigint" ? `${value}n` : String(value);
}
