"""Reads the shop with psycopg 3."""

import psycopg

from shop import ALL_PLAIN_IDS, COLUMNS, EMPTY_ROW, FULL_ROW, PLAIN_IDS, TYPE_OIDS, URL, check, ids_of

with psycopg.connect(URL) as connection:
    # The driver prepares a statement on the server once it has run five times.
    for binary in [False] * 7 + [True] * 7:
        cursor = connection.execute("SELECT * FROM orders WHERE client = %s ORDER BY id", [7], binary=binary)
        check([column.name for column in cursor.description], COLUMNS)
        check([column.type_code for column in cursor.description], TYPE_OIDS)
        check(cursor.fetchall(), [EMPTY_ROW, FULL_ROW])

    for placeholder in ["%t", "%b"]:
        for column, value in zip(COLUMNS[2:-1], FULL_ROW[2:]):
            found = connection.execute(f"SELECT id FROM orders WHERE {column} = {placeholder}", [value])
            check(found.fetchall(), [FULL_ROW[:1]])

    found = connection.execute("SELECT id FROM orders WHERE client = ANY(%s) ORDER BY id", [[101, 129]])
    check([row[0] for row in found], sorted(ids_of(101) + ids_of(129)))

    with connection.cursor("everything") as cursor:
        cursor.itersize = 70
        cursor.execute(ALL_PLAIN_IDS)
        check(cursor.fetchmany(2), [(1,), (2,)])
        check([row[0] for row in cursor], PLAIN_IDS[2:])

    with connection.pipeline():
        cursors = [connection.execute("SELECT min(id) FROM orders WHERE client = %s", [c]) for c in (101, 102)]
    check([cursor.fetchone() for cursor in cursors], [(1,), (2,)])

    try:
        connection.execute("DELETE FROM orders")
        raise AssertionError("a write was accepted")
    except psycopg.errors.ReadOnlySqlTransaction:
        check(connection.info.transaction_status, psycopg.pq.TransactionStatus.INERROR)
    # A rollback makes the driver deallocate its prepared statements.
    connection.rollback()
    check(connection.execute("SELECT n FROM totals WHERE client = 101").fetchall(), [(10,)])
