// Reads the tablespace that ShopServer builds with node-postgres.

import assert from "node:assert/strict";
import pg from "pg";

// The driver reads a date, and a time without a zone, in the zone of this process.
const fullRow = {
  id: "9007199254740993",
  client: "7",
  item: "Café 'crème' 😀",
  price: 12.5,
  weight: 0.25,
  paid: true,
  photo: Buffer.from([0, 255, 16]),
  day: new Date(2026, 0, 31),
  packed: new Date(2026, 0, 31, 9, 30, 0, 500),
  sent: new Date("2026-01-31T08:30:00.123Z"),
  extra: { tags: ["a", 1] },
};
const emptyRow = { ...Object.fromEntries(Object.keys(fullRow).map((name) => [name, null])), id: "0", client: "7" };

const pool = new pg.Pool({ connectionString: process.env.SHOP_URL, max: 3 });

const lookup = { name: "lookup", text: "SELECT * FROM orders WHERE client = $1 ORDER BY id", values: [7] };
for (const { rows, fields } of await Promise.all(Array.from({ length: 10 }, () => pool.query(lookup)))) {
  assert.deepEqual(rows, [emptyRow, fullRow]);
  assert.deepEqual(fields.map((field) => field.dataTypeID), [20, 20, 25, 701, 701, 16, 17, 1082, 1114, 1184, 114]);
}

for (const column of ["item", "price", "paid", "photo", "day", "packed"]) {
  const { rows } = await pool.query(`SELECT id FROM orders WHERE ${column} = $1`, [fullRow[column]]);
  assert.deepEqual(rows, [{ id: fullRow.id }], column);
}

const counted = await pool.query("SELECT count(*)::int AS n FROM orders WHERE client = ANY($1)", [[101, 129]]);
assert.deepEqual(counted.rows, [{ n: 20 }]);

await assert.rejects(pool.query("SELECT * FROM nowhere"), { code: "42P01", position: "15" });
await pool.end();
