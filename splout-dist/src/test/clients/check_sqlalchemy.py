"""Reflects the shop with SQLAlchemy, and reads it into pandas."""

import pandas
import sqlalchemy

from shop import COLUMNS, EMPTY_ROW, FULL_ROW, PLAIN_IDS, URL, check

engine = sqlalchemy.create_engine(URL, pool_pre_ping=True)
inspector = sqlalchemy.inspect(engine)
check(inspector.default_schema_name, "public")
check(sorted(inspector.get_table_names()), ["clients", "orders"])
check(inspector.get_view_names(), ["totals"])
check(inspector.get_pk_constraint("orders")["constrained_columns"], [])
check(inspector.get_foreign_keys("orders"), [])
indexes = {index["name"]: index for index in inspector.get_indexes("orders")}
check(sorted(indexes), ["orders_client_idx", "orders_day_price_idx"])
check(indexes["orders_day_price_idx"]["column_names"], ["day", "price"])
check(indexes["orders_day_price_idx"]["column_sorting"], {"price": ("desc",)})

metadata = sqlalchemy.MetaData()
metadata.reflect(engine, views=True)
check(sorted(metadata.tables), ["clients", "orders", "totals"])
orders = metadata.tables["orders"]
check([str(column.name) for column in orders.columns], COLUMNS)
check(
    [column.type.compile(engine.dialect) for column in orders.columns],
    ["BIGINT", "BIGINT", "TEXT", "DOUBLE PRECISION", "DOUBLE PRECISION", "BOOLEAN", "BYTEA", "DATE",
     "TIMESTAMP WITHOUT TIME ZONE", "TIMESTAMP WITH TIME ZONE", "JSON"],
)

with engine.connect() as connection:
    rows = connection.execute(orders.select().where(orders.c.client == 7).order_by(orders.c.id))
    check([tuple(row) for row in rows], [EMPTY_ROW, FULL_ROW])

frame = pandas.read_sql("SELECT id, price, paid, sent FROM orders WHERE client >= 100 ORDER BY id", engine)
check([str(dtype) for dtype in frame.dtypes], ["int64", "float64", "bool", "datetime64[ns, UTC]"])
check(frame["id"].tolist(), PLAIN_IDS)
check(frame["price"].tolist(), [100.0 + i for i in PLAIN_IDS])

# Given a name alone, pandas reflects the table first.
frame = pandas.read_sql("clients", engine)
check(sorted(frame["name"].tolist()), ["Ada", "Grace"])
