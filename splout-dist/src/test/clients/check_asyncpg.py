"""Reads the shop with asyncpg, which sends and takes binary values of exactly the described types."""

import asyncio
import json

import asyncpg

from shop import ALL_PLAIN_IDS, COLUMNS, EMPTY_ROW, FULL_ROW, PLAIN_IDS, TYPE_OIDS, URL, check, ids_of


async def decode_json(connection):
    await connection.set_type_codec("json", schema="pg_catalog", encoder=json.dumps, decoder=json.loads)


async def main():
    async with asyncpg.create_pool(URL, min_size=2, max_size=4, init=decode_json) as pool:
        # There are more queries than connections, so the pool resets each and lends it again.
        clients = range(100, 130)
        sql = "SELECT id FROM orders WHERE client = $1 ORDER BY id"
        answers = await asyncio.gather(*(pool.fetch(sql, client) for client in clients))
        check([[row["id"] for row in rows] for rows in answers], [ids_of(client) for client in clients])

        for column, value in zip(COLUMNS[2:-1], FULL_ROW[2:]):
            check(await pool.fetchval(f"SELECT id FROM orders WHERE {column} = $1", value), FULL_ROW[0])

        # For an array, the driver first looks the type up in the catalog.
        rows = await pool.fetch("SELECT id FROM orders WHERE client = ANY($1) ORDER BY id", [101, 129])
        check([row["id"] for row in rows], sorted(ids_of(101) + ids_of(129)))

        async with pool.acquire() as connection:
            statement = await connection.prepare("SELECT * FROM orders WHERE client = $1 ORDER BY id")
            check([parameter.name for parameter in statement.get_parameters()], ["int8"])
            check([column.type.oid for column in statement.get_attributes()], TYPE_OIDS)
            check([tuple(row) for row in await statement.fetch(7)], [EMPTY_ROW, FULL_ROW])
            async with connection.transaction(readonly=True):
                check([row["id"] async for row in connection.cursor(ALL_PLAIN_IDS, prefetch=70)], PLAIN_IDS)


asyncio.run(main())
