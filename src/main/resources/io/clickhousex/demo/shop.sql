-- Values derive from the row number, so every run gives the same answers. A statement ends with ";" and a line end.
CREATE DATABASE shop COMMENT 'A made-up tea shop';

CREATE TABLE shop.products (
    product_id UInt16,
    name String,
    kind Enum8('black' = 1, 'green' = 2, 'herbal' = 3),
    price Decimal(9, 2) COMMENT 'EUR for one tin',
    tags Array(String)
) ENGINE = MergeTree ORDER BY product_id COMMENT 'The teas on sale';

INSERT INTO shop.products VALUES
    (1, 'Assam', 'black', 7.90, ['malty']),
    (2, 'Earl Grey', 'black', 8.45, ['citrus', 'classic']),
    (3, 'Sencha', 'green', 11.25, ['grassy']),
    (4, 'Longjing', 'green', 18.99, ['nutty', 'rare']),
    (5, 'Rooibos', 'herbal', 6.35, []),
    (6, 'Peppermint', 'herbal', 5.15, ['fresh']);

CREATE TABLE shop.customers (
    customer_id UInt32,
    country LowCardinality(String) COMMENT 'ISO 3166 code',
    joined Date,
    referred_by Nullable(UInt32) COMMENT 'A customer_id; NULL when nobody referred them'
) ENGINE = MergeTree ORDER BY customer_id COMMENT 'One row a customer';

INSERT INTO shop.customers
SELECT
    number + 1,
    ['DE', 'DE', 'FR', 'NL', 'PL', 'ES', 'DE'][1 + number % 7],
    toDate('2024-01-01') + intDiv(number, 6),
    if(number % 9 = 8, intDiv(number, 2), NULL)
FROM numbers(2000);

-- Merges are held off, so that old versions stay, as they do for a while on a busy server.
CREATE TABLE shop.orders (
    order_id UInt32,
    ordered_at DateTime('UTC'),
    customer_id UInt32,
    product_id UInt16,
    amount Decimal(12, 2) COMMENT 'EUR',
    status LowCardinality(String) COMMENT 'paid or refunded',
    version UInt8 COMMENT 'The highest is current'
) ENGINE = ReplacingMergeTree(version) PARTITION BY toYYYYMM(ordered_at) ORDER BY order_id
SETTINGS max_bytes_to_merge_at_max_space_in_pool = 1
COMMENT 'A refund adds a newer row, so read with FINAL';

INSERT INTO shop.orders
SELECT
    n.number + 1,
    toDateTime('2025-01-01', 'UTC') + n.number * 155,
    1 + intHash32(n.number) % 2000,
    p.product_id,
    p.price * (1 + intHash64(n.number) % 4),
    'paid',
    1
FROM numbers(100000) AS n
JOIN shop.products AS p ON p.product_id = toUInt16(1 + intHash32(n.number + 100000) % 6);

INSERT INTO shop.orders
SELECT * REPLACE ('refunded' AS status, 2 AS version) FROM shop.orders WHERE order_id % 12 = 0;
