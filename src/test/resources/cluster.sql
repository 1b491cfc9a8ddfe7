-- The tables of TestCluster. Each is created on every node, and the inserts run on the first.
CREATE DATABASE d;
CREATE TABLE d.orders_local (id UInt64, user_id UInt64, status String, amount UInt64, ver UInt32) ENGINE = ReplacingMergeTree(ver) ORDER BY id SETTINGS max_bytes_to_merge_at_max_space_in_pool = 1;
CREATE TABLE d.orders AS d.orders_local ENGINE = Distributed(shards, d, orders_local, id);
CREATE VIEW d.ov AS SELECT * FROM d.orders;
CREATE TABLE d.pay_local AS d.orders_local;
CREATE TABLE d.pay AS d.pay_local ENGINE = Distributed(shards, d, pay_local, rand());
CREATE TABLE d.users_local (user_id UInt64, country String) ENGINE = MergeTree ORDER BY user_id;
CREATE TABLE d.users AS d.users_local ENGINE = Distributed(shards, d, users_local, intDiv(user_id, 50));
CREATE TABLE d.events_local (ts DateTime, site LowCardinality(String), tenant UInt32) ENGINE = MergeTree PARTITION BY toYYYYMM(ts) ORDER BY (site, ts);
CREATE TABLE d.events AS d.events_local ENGINE = Distributed(shards, d, events_local, tenant);
INSERT INTO d.orders SELECT number, intDiv(number, 10), 'new', 10, 1 FROM numbers(1000);
INSERT INTO d.orders SELECT number, intDiv(number, 10), 'paid', 10, 2 FROM numbers(400);
INSERT INTO d.pay SELECT number, intDiv(number, 10), 'new', 10, 1 FROM numbers(1000);
INSERT INTO d.pay SELECT number, intDiv(number, 10), 'paid', 10, 2 FROM numbers(1000);
INSERT INTO d.users SELECT number, 'DE' FROM numbers(100);
INSERT INTO d.events SELECT toDateTime('2026-01-01') + number * 10, if(number % 2, 'us', 'eu'), number % 10 FROM numbers(600000);
