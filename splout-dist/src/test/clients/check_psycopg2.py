"""Reads the shop with psycopg 2, which writes parameters into the query's text."""

import psycopg2
import psycopg2.errors

from shop import ALL_PLAIN_IDS, COLUMNS, EMPTY_ROW, FULL_ROW, PLAIN_IDS, TYPE_OIDS, URL, check, ids_of

connection = psycopg2.connect(URL)
connection.set_session(readonly=True)
cursor = connection.cursor()

cursor.execute("SELECT * FROM orders WHERE client = %s ORDER BY id", [7])
check([column.name for column in cursor.description], COLUMNS)
check([column.type_code for column in cursor.description], TYPE_OIDS)
rows = [tuple(bytes(v) if isinstance(v, memoryview) else v for v in row) for row in cursor]
check(rows, [EMPTY_ROW, FULL_ROW])

for column, value in zip(COLUMNS[2:-1], FULL_ROW[2:]):
    cursor.execute(f"SELECT id FROM orders WHERE {column} = %s", [value])
    check(cursor.fetchall(), [FULL_ROW[:1]])

for condition, clients in [("IN %s", (101, 129)), ("= ANY(%s)", [101, 129])]:
    cursor.execute(f"SELECT id FROM orders WHERE client {condition} ORDER BY id", [clients])
    check([row[0] for row in cursor], sorted(ids_of(101) + ids_of(129)))

with connection.cursor("everything") as named:
    named.itersize = 70
    named.execute(ALL_PLAIN_IDS)
    check(named.fetchmany(2), [(1,), (2,)])
    check([row[0] for row in named], PLAIN_IDS[2:])

try:
    cursor.execute("SELECT nothing FROM orders")
    raise AssertionError("an unknown column was accepted")
except psycopg2.errors.UndefinedColumn as error:
    check(error.diag.statement_position, "8")
connection.rollback()
cursor.execute("SELECT n FROM totals WHERE client = 101")
check(cursor.fetchall(), [(10,)])
connection.close()
