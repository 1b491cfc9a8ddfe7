-- A small warehouse with the traps of a real one. A statement ends with ";" and a line end.
-- testing.Warehouse creates the databases, and the tables of staging.
-- Two tables have small granules, so that an index still has something to skip.

-- Wide types, dirty values (device), and a sorting key that makes LIMIT a biased sample.
CREATE TABLE dw.events (
    event_id UUID,
    ts DateTime64(3, 'UTC') COMMENT 'Client time, UTC',
    site_id UInt16,
    user_id UInt64 COMMENT 'Hashed id, joins customers.user_id',
    session_id UInt64,
    event_type Enum8('view' = 1, 'click' = 2, 'add_to_cart' = 3, 'checkout' = 4, 'purchase' = 5),
    country LowCardinality(FixedString(2)),
    device LowCardinality(String),
    browser LowCardinality(String),
    os LowCardinality(String),
    url String,
    referrer Nullable(String),
    utm_source LowCardinality(Nullable(String)) COMMENT 'NULL for direct traffic',
    ip IPv4,
    is_bot Bool,
    load_ms Nullable(UInt32),
    scroll Float32,
    screen Tuple(w UInt16, h UInt16),
    tags Array(LowCardinality(String)),
    attrs Map(LowCardinality(String), String),
    props JSON(max_dynamic_paths = 8),
    day Date MATERIALIZED toDate(ts),
    INDEX ix_user user_id TYPE bloom_filter GRANULARITY 1
) ENGINE = MergeTree PARTITION BY toYYYYMM(ts) ORDER BY (site_id, event_type, ts)
SETTINGS index_granularity = 512 COMMENT 'Raw web events';

-- Binary aggregate states.
CREATE TABLE dw.daily_traffic (
    day Date,
    site_id UInt16,
    hits SimpleAggregateFunction(sum, UInt64),
    users AggregateFunction(uniq, UInt64),
    load AggregateFunction(quantiles(0.5, 0.95), UInt32)
) ENGINE = AggregatingMergeTree ORDER BY (day, site_id);

CREATE MATERIALIZED VIEW dw.daily_traffic_mv TO dw.daily_traffic AS
SELECT toDate(ts) day, site_id, count() hits, uniqState(user_id) users, quantilesState(0.5, 0.95)(ifNull(load_ms, 0)) load
FROM dw.events GROUP BY day, site_id;

INSERT INTO dw.events SELECT
    reinterpretAsUUID(sipHash128(number)),
    fromUnixTimestamp64Milli(toInt64(1767225600000 + number * 311040), 'UTC'),
    1 + cityHash64(number, 1) % 5,
    cityHash64(cityHash64(number, 2) % 5000),
    intDiv(number, 7),
    [1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 4, 5][1 + cityHash64(number, 3) % 14],
    ['US', 'US', 'US', 'DE', 'GB', 'FR', 'JP', 'BR', 'IN', 'ES'][1 + cityHash64(number, 4) % 10],
    ['mobile', 'mobile', 'desktop', 'tablet', 'Mobile', ''][1 + cityHash64(number, 5) % 6],
    ['Chrome', 'Safari', 'Firefox', 'Edge'][1 + cityHash64(number, 6) % 4],
    ['iOS', 'Android', 'Windows', 'macOS'][1 + cityHash64(number, 7) % 4],
    concat('https://shop.example/p/', toString(cityHash64(number, 8) % 5000)),
    if(cityHash64(number, 9) % 3 = 0, NULL, 'https://search.example/'),
    [NULL, NULL, 'google', 'newsletter', 'tiktok'][1 + cityHash64(number, 10) % 5],
    toIPv4(toUInt32(167772160 + cityHash64(number, 11) % 65536)),
    cityHash64(number, 12) % 50 = 0,
    if(cityHash64(number, 13) % 10 = 0, NULL, 50 + cityHash64(number, 14) % 3000),
    (cityHash64(number, 15) % 100) / 100,
    (390, 844),
    arraySlice(['promo', 'new', 'sale'], 1, cityHash64(number, 16) % 4),
    map('ab', ['A', 'B'][1 + cityHash64(number, 17) % 2], 'lang', ['en', 'de', 'ja'][1 + cityHash64(number, 18) % 3]),
    concat('{"plan":"', ['free', 'pro', 'team'][1 + cityHash64(number, 19) % 3],
        '","cart":{"items":', toString(cityHash64(number, 20) % 6), '}}')
FROM numbers(25000);

-- Ids beyond 2^53, and names beyond ASCII.
CREATE TABLE dw.customers (
    user_id UInt64,
    name String,
    country LowCardinality(String),
    segment Enum8('consumer' = 1, 'smb' = 2, 'enterprise' = 3),
    signup Date
) ENGINE = MergeTree ORDER BY user_id;

INSERT INTO dw.customers SELECT
    cityHash64(number),
    concat(['Ana', 'José', '李明', 'Zoë'][1 + number % 4], ' ', toString(number)),
    ['US', 'US', 'DE', 'GB', 'JP'][1 + cityHash64(number, 1) % 5],
    [1, 1, 1, 2, 3][1 + cityHash64(number, 2) % 5],
    toDate('2024-01-01') + cityHash64(number, 3) % 700
FROM numbers(5000);

-- Old versions that never merge away, so a sum without FINAL is too high.
CREATE TABLE dw.orders (
    order_id UInt64,
    user_id UInt64,
    created_at DateTime('America/New_York'),
    status LowCardinality(String) COMMENT 'paid, refunded or pending',
    net_amt Decimal(18, 2) COMMENT 'Revenue in USD, net of tax',
    ver UInt32
) ENGINE = ReplacingMergeTree(ver) PARTITION BY toYYYYMM(created_at) ORDER BY order_id
SETTINGS max_bytes_to_merge_at_max_space_in_pool = 1, index_granularity = 512;

INSERT INTO dw.orders SELECT
    number,
    cityHash64(cityHash64(number, 1) % 5000),
    toDateTime(1767243600 + number * 140),
    if(cityHash64(number, 2) % 20 = 0, 'pending', 'paid'),
    toDecimal64(500 + cityHash64(number, 3) % 20000, 2) / 100,
    1
FROM numbers(50000);

INSERT INTO dw.orders
SELECT order_id, user_id, created_at, if(cityHash64(order_id, 5) % 3 = 0, 'refunded', 'paid'), net_amt, 2
FROM dw.orders WHERE cityHash64(order_id, 4) % 5 = 0;

-- Binary ids, and long stack traces whose cause is on the last line.
CREATE TABLE ops.logs (
    ts DateTime64(9, 'UTC'),
    level Enum8('debug' = 1, 'info' = 2, 'warn' = 3, 'error' = 4),
    service LowCardinality(String),
    trace_id FixedString(16),
    message String CODEC(ZSTD(1))
) ENGINE = MergeTree ORDER BY (service, ts);

INSERT INTO ops.logs SELECT
    fromUnixTimestamp64Nano(toInt64(1772323200000000000 + number * 20000000123), 'UTC'),
    if(number % 100 = 0, 4, 1 + cityHash64(number, 1) % 3),
    ['api', 'checkout', 'search'][1 + cityHash64(number, 2) % 3],
    sipHash128(number),
    if(number % 100 = 0,
        concat(
            'java.lang.IllegalStateException: payment failed\n',
            arrayStringConcat(arrayMap(
                i -> concat('\tat com.shop.pay.Handler', toString(cityHash64(number, i) % 900),
                    '.process(Handler.java:', toString(i), ')\n'),
                range(if(number % 100 = 0, 930, 0)))),
            'Caused by: java.net.SocketTimeoutException: gateway-7'),
        concat('GET /p/', toString(number % 5000), ' 200 in ', toString(cityHash64(number, 3) % 900), 'ms'))
FROM numbers(10000);

-- Bad design: too many partitions, a random sorting key, and numbers kept as strings.
CREATE TABLE dw.api_calls (
    id UInt64,
    ts DateTime('UTC'),
    tenant_id UInt32,
    endpoint String,
    status Nullable(String),
    latency_ms Float64
) ENGINE = MergeTree PARTITION BY (toDate(ts), tenant_id % 4) ORDER BY id;

INSERT INTO dw.api_calls SELECT
    cityHash64(number),
    toDateTime(1767225600 + number * 40, 'UTC'),
    cityHash64(number, 1) % 2000,
    concat('/v1/', ['users', 'orders', 'search', 'cart'][1 + cityHash64(number, 2) % 4]),
    ['200', '200', '200', '404', '500'][1 + cityHash64(number, 3) % 5],
    cityHash64(number, 4) % 2000
FROM numbers(200000) SETTINGS max_partitions_per_insert_block = 1000;

-- Otherwise a background merge could come between two reads that a test compares.
OPTIMIZE TABLE dw.daily_traffic FINAL;
