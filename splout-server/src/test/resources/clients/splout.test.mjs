// Run by JavaScriptClientTest, against a QNode that serves the sample tablespace as "shop",
// and three events as "with_forms".
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { test } from "node:test";

const qnode = process.env.QNODE;
const source = await (await fetch(`${qnode}/splout.js`)).text();
const { SploutClient, SploutDate, SploutError, SploutReal, parseJson } = await import(
  `data:text/javascript,${encodeURIComponent(source)}`
);
const client = new SploutClient({ qnodes: qnode });
const select = (sql, params) => client.query("shop", sql, { key: "k01", params });

/** A stand-in for a QNode in trouble, which records its requests. */
async function fake(context, answer) {
  const requests = [];
  const server = createServer(async (request, response) => {
    requests.push({ headers: request.headers, body: (await request.toArray()).join("") });
    answer(response, request);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  context.after(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}

const overloaded = (response) =>
  response.writeHead(503).end('{"error":{"code":"overloaded","message":"Busy."}}');

test("finds a key, by default on the page's own QNode", async () => {
  globalThis.location = { origin: qnode };
  const found = await new SploutClient().query("shop", "SELECT * FROM items WHERE key = :key", {
    key: "k99",
    params: { key: "k99" },
  });
  assert.deepEqual(found.objects, [{ key: "k99", label: "one" }]);
  assert.deepEqual(found.shards, [1]);
  assert.equal(found.route, "key");
});

test("needs no key, and tells the route", async () => {
  const { rows, route, shards } = await client.query("shop", "SELECT count(*) FROM items");
  assert.deepEqual({ rows, route, shards }, { rows: [[100]], route: "merged", shards: [0, 1] });
});

test("stored times are read as dates, and bound again with no digit lost", async () => {
  const events = (rest, params) =>
    client.query("with_forms", `SELECT id, at, wall, day FROM events ${rest}`, { params, dates: true });
  const later = await events("WHERE at > ? ORDER BY at", [new Date("2026-06-15T11:30:00+02:00")]);
  assert.deepEqual(later.types, ["integer", "timestamp", "timestamp", "date"]);
  assert.deepEqual(later.objects.map(({ id }) => id), [3, 2]);
  const { at, wall, day } = later.objects[1];
  assert.equal(at.getTime(), Date.UTC(2026, 5, 15, 9, 30, 0, 500));
  assert.equal(at.text, "2026-06-15T09:30:00.500000001Z");
  const again = await events("WHERE at = ? AND wall = ? AND day = ?", [at, wall, day]);
  assert.deepEqual(again.objects.map(({ id }) => id), [2]);
  const routed = await events("WHERE day = ?", [new Date("2026-06-30")]);
  assert.deepEqual([routed.objects[0].id, routed.shards], [3, [2]]);
});

test("values come back as they went", async () => {
  const values = [9007199254740993n, -(2n ** 63n), 2 ** 53 - 1, 1e20, 0.1 + 0.2, Infinity, -Infinity,
    '\\"9007199254740993\\', "😀", null, new Uint8Array([0, 255, 192]), new Uint8Array()];
  const { rows } = await select(`SELECT ${values.map(() => "?")}`, values);
  assert.deepEqual(rows, [values]);
  const seen = await select("SELECT ? - 9007199254740992, hex(?)", [values[0], values[10]]);
  assert.deepEqual(seen.rows, [[1, "00FFC0"]]);
  assert.deepEqual(parseJson('{"9007199254740993":[9007199254740992,9007199254740992.0]}'), {
    "9007199254740993": [2n ** 53n, 2 ** 53],
  });
});

test("parseJson keeps each kind of number, wherever it stands", () => {
  // Each case is the text, its value, and whether it is a whole REAL.
  const cases = [["0", 0], ["-120", -120], ["2.5", 2.5], ["2.50", 2.5], ["1e-3", 0.001], ["9e999", Infinity],
    ["9007199254740991", 2 ** 53 - 1], ["9007199254740992", 2n ** 53n], ["-9007199254740993", -(2n ** 53n) - 1n],
    ["0.30000000000000004", 0.1 + 0.2], ["2.0", 2, true], ["-0.0", -0, true], ["1E2", 100, true],
    ["1.0e+20", 1e20, true], ["0.99999999999999999999", 1, true], ["null", null], ["false", false],
    ['"\\\\"', "\\"], ['"\\" 2.0 9007199254740993"', '" 2.0 9007199254740993']];
  for (const reals of [false, true]) {
    const expected = ([, value, whole]) => (reals && whole ? new SploutReal(value) : value);
    for (const a of cases) {
      assert.deepEqual(parseJson(a[0], { reals }), expected(a));
      for (const b of cases) {
        const parsed = parseJson(`[${a[0]},{"__proto__": ${b[0]}},[${b[0]} ]]`, { reals });
        assert.deepEqual(parsed, [expected(a), { ["__proto__"]: expected(b) }, [expected(b)]]);
      }
    }
  }
  for (const broken of ["{9007199254740993:1}", "09007199254740993", "[1e5-2]", '"9007199254740993', "2.0.0"]) {
    assert.throws(() => parseJson(broken, { reals: true }), SyntaxError);
  }
});

test("any column name is data", async () => {
  const [row] = (await select("SELECT x'01' AS __proto__, 1 n, 2 n")).objects;
  assert.equal(Object.getPrototypeOf(row), Object.prototype);
  assert.deepEqual(Object.entries(row), [["__proto__", new Uint8Array([1])], ["n", 1], ["n:1", 2]]);
});

test("refuses what it cannot send exactly", async () => {
  for (const params of [[NaN], [undefined], { a: undefined }, [new Date(NaN)], [new Map()]]) {
    await assert.rejects(select("SELECT ?", params), { code: "bad_input", status: 0 });
  }
  await assert.rejects(client.query("shop", "SELECT 1", { key: 2 ** 53 }), { code: "bad_key" });
  assert.throws(
    () => new SploutClient({ qnodes: qnode, token: "sec\nret" }),
    (error) => error instanceof SploutError && !error.message.includes("sec"),
  );
});

/** Answers every query with one row, from a list of [type, value]. */
async function answering(context, cells, withTypes = true) {
  const answer = {
    columns: cells.map((_, i) => `c${i}`),
    types: withTypes ? cells.map(([type]) => type) : undefined,
    rows: [cells.map(([, value]) => value)],
  };
  const { url, requests } = await fake(context, (response) => response.end(JSON.stringify(answer)));
  const typed = new SploutClient({ qnodes: url });
  return {
    query: (options) => typed.query("shop", "SELECT", options),
    lastBody: () => JSON.parse(requests.at(-1).body),
  };
}

test("reads dates and times as Dates on request, and loses nothing", async (context) => {
  const times = [
    ["date", "2026-01-31", Date.UTC(2026, 0, 31)],
    ["timestamp", "2026-01-31T09:30:00Z", Date.UTC(2026, 0, 31, 9, 30)],
    ["timestamp", "2026-01-31T09:30:00.123956789Z", Date.UTC(2026, 0, 31, 9, 30, 0, 123)],
    ["timestamp", "2026-03-08T02:30:00.5", Date.UTC(2026, 2, 8, 2, 30, 0, 500)],
    ["timestamp", "2026-01-31 09:30:00.250", Date.UTC(2026, 0, 31, 9, 30, 0, 250)],
    ["timestamp", "+10000-01-01T00:00:00Z", Date.UTC(10000, 0, 1)],
    ["date", "0001-01-01", -62135596800000],
  ];
  const texts = times.map(([, text]) => text);
  const { query, lastBody } = await answering(context, times);
  const plain = await query();
  assert.deepEqual(plain.rows, [texts]);
  assert.deepEqual(plain.types, times.map(([type]) => type));

  const { rows: [dates], objects } = await query({ dates: true });
  assert.ok(dates.every((date) => date instanceof Date));
  assert.deepEqual(dates.map((date) => date.getTime()), times.map(([, , millis]) => millis));
  assert.deepEqual(dates.map(String), texts);
  assert.equal(JSON.stringify(dates), JSON.stringify(texts));
  assert.equal(objects[0].c3.getUTCHours(), 2);
  await query({ params: dates, key: dates[0] });
  assert.deepEqual([lastBody().params, lastBody().key], [texts, ["2026-01-31"]]);
});

test("leaves alone what is not a time", async (context) => {
  const cells = [["text", "2026-01-31"], ["date", "2026-02-30"], ["timestamp", "soon"],
    ["timestamp", 7], ["date", null], ["boolean", 1]];
  const typed = await answering(context, cells);
  assert.deepEqual((await typed.query({ dates: true })).rows, [cells.map(([, value]) => value)]);
  const untyped = await answering(context, [["date", "2026-01-31"]], false);
  const { types, rows } = await untyped.query({ dates: true });
  assert.deepEqual({ types, rows }, { types: ["any"], rows: [["2026-01-31"]] });
});

test("sends a Date in UTC, and as a key only if it is a whole day", async (context) => {
  const changed = new SploutDate("2026-01-31T09:30:00.123456Z");
  changed.setUTCHours(10);
  const dates = [new Date(Date.UTC(2026, 0, 31, 9, 30)), new Date(Date.UTC(2026, 0, 31, 9, 30, 10, 500)), changed];
  assert.deepEqual((await select("SELECT ?, ?, ?", dates)).rows, [
    ["2026-01-31T09:30:00Z", "2026-01-31T09:30:10.500Z", "2026-01-31T10:30:00.123Z"],
  ]);
  const { query, lastBody } = await answering(context, []);
  await query({ key: ["a", new Date("1969-12-31")] });
  assert.deepEqual(lastBody().key, ["a", "1969-12-31"]);
  for (const key of [new Date(2026, 0, 31), new Date(NaN)]) {
    await assert.rejects(query({ key }), { code: "bad_key" });
  }
});

test("fails over, and remembers", async (context) => {
  const busy = await fake(context, overloaded);
  const frozen = await fake(context, (response) => response.write("{"));
  const qnodes = [busy.url, frozen.url, qnode];
  const several = new SploutClient({ qnodes, token: "secret", attemptTimeout: 1000 });
  for (let i = 0; i < 2; i++) {
    const { rows } = await several.query("shop", "SELECT 7", { key: 9007199254740993n });
    assert.deepEqual(rows, [[7]]);
  }
  assert.deepEqual([busy.requests.length, frozen.requests.length], [1, 1]);
  assert.equal(busy.requests[0].headers.authorization, "Bearer secret");
  assert.deepEqual(JSON.parse(busy.requests[0].body).key, ["9007199254740993"]);
});

test("leaves a frozen QNode long before attemptTimeout, but waits for a slow one", async (context) => {
  const frozen = await fake(context, () => {});
  let query;
  const slow = await fake(context, (response, { url }) => {
    if (url === "/health/live") {
      response.end("{}");
    } else {
      query = response;
    }
    // The answer comes only after four health checks, when a frozen QNode would have been left.
    if (slow.requests.length === 5) {
      query.end('["slow"]');
    }
  });
  const ask = ({ url }) =>
    new SploutClient({ qnodes: [url, qnode], attemptTimeout: 3_600_000 }).request("GET", "/api/tablespaces");
  const [afterFrozen, fromSlow] = await Promise.all([ask(frozen), ask(slow)]);
  assert.ok(afterFrozen.includes("shop"));
  assert.deepEqual(fromSlow, ["slow"]);
});

test("names the allowed origins only to a page of another site", async (context) => {
  const lossy = await fake(context, (response) => response.destroy());
  const ask = () => new SploutClient({ qnodes: lossy.url }).request("GET", "/api/tablespaces");
  const message = `No answer from a QNode at ${lossy.url}. Check that it runs at that URL.`;
  for (const location of [undefined, { origin: lossy.url }]) {
    globalThis.location = location;
    await assert.rejects(ask(), { message });
  }
  globalThis.location = { origin: qnode };
  await assert.rejects(ask(), /qnode\.cors\.origins/);
});

test("repeats neither a query's own error nor a change", async (context) => {
  const spare = await fake(context, overloaded);
  const lossy = await fake(context, (response) => response.destroy());
  await assert.rejects(
    new SploutClient({ qnodes: [qnode, spare.url] }).query("shop", "SELECT nope", { key: "a" }),
    { name: "SploutError", code: "sql_error", status: 400 },
  );
  await assert.rejects(
    new SploutClient({ qnodes: [lossy.url, spare.url] }).request("POST", "/api/deploy", { body: [] }),
    { code: "unavailable" },
  );
  assert.deepEqual([lossy.requests.length, spare.requests.length], [1, 0]);
  assert.equal((await client.request("GET", "/api/dnodelist")).length, 1);
});

test("stops at its deadline, or when aborted", async (context) => {
  const frozen = await fake(context, () => {});
  const slow = new SploutClient({ qnodes: [frozen.url, qnode], timeout: 200 });
  await assert.rejects(slow.request("GET", "/api/dnodelist"), /within \d+ ms/);
  const controller = new AbortController();
  const aborting = await fake(context, () => controller.abort());
  await assert.rejects(
    new SploutClient({ qnodes: [aborting.url, qnode] }).query("shop", "SELECT 1", {
      signal: controller.signal,
    }),
    { name: "AbortError" },
  );
});
