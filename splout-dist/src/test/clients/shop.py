"""What the Python clients' checks expect of the tablespace that ShopServer builds."""

import os
from datetime import date, datetime, timezone

URL = os.environ["SHOP_URL"]
COLUMNS = ["id", "client", "item", "price", "weight", "paid", "photo", "day", "packed", "sent", "extra"]
TYPE_OIDS = [20, 20, 25, 701, 701, 16, 17, 1082, 1114, 1184, 114]
FULL_ROW = (
    9007199254740993, 7, "Café 'crème' 😀", 12.5, 0.25, True, b"\x00\xff\x10",
    date(2026, 1, 31),
    datetime(2026, 1, 31, 9, 30, 0, 500000),
    datetime(2026, 1, 31, 8, 30, 0, 123456, timezone.utc),
    {"tags": ["a", 1]},
)
EMPTY_ROW = (0, 7) + (None,) * 9
PLAIN_IDS = list(range(1, 301))
ALL_PLAIN_IDS = "SELECT id FROM orders WHERE id BETWEEN 1 AND 300 ORDER BY id"


def ids_of(client):
    return [i for i in PLAIN_IDS if 100 + i % 30 == client]


def check(actual, expected):
    """Compares types too, since Python takes 1, 1.0 and True to be equal."""
    assert actual == expected, f"expected {expected!r}, but got {actual!r}"
    assert type(actual) is type(expected), f"expected a {type(expected)}, but got {actual!r}"
    if isinstance(expected, (list, tuple)):
        for pair in zip(actual, expected):
            check(*pair)
