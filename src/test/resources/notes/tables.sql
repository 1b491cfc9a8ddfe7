-- What the warehouse lacks: the other engines that keep outdated rows, and the ways to reach them.
CREATE DATABASE traps ENGINE = Atomic;

CREATE TABLE traps.carts (cart_id UInt32, shop String, total Int64, sign Int8)
ENGINE = CollapsingMergeTree(sign) ORDER BY cart_id SETTINGS max_bytes_to_merge_at_max_space_in_pool = 1;
INSERT INTO traps.carts VALUES (1, 'a', 10, 1), (2, 'a', 20, 1), (3, 'b', 30, 1);
INSERT INTO traps.carts VALUES (1, 'a', 10, -1), (2, 'a', 20, -1);
INSERT INTO traps.carts VALUES (1, 'b', 15, 1), (4, 'a', 7, 1);

CREATE TABLE traps.stock (sku UInt32, units Int64, s Int8, v UInt8)
ENGINE = VersionedCollapsingMergeTree(s, v) ORDER BY sku SETTINGS max_bytes_to_merge_at_max_space_in_pool = 1;
INSERT INTO traps.stock VALUES (1, 5, 1, 1), (2, 8, 1, 1), (3, 1, 1, 1);
INSERT INTO traps.stock VALUES (1, 5, -1, 1), (1, 3, 1, 2), (2, 8, -1, 1);

CREATE TABLE traps.users (id UInt32, plan String, ver UInt32, gone UInt8)
ENGINE = ReplacingMergeTree(ver, gone) ORDER BY id SETTINGS max_bytes_to_merge_at_max_space_in_pool = 1;
INSERT INTO traps.users VALUES (1, 'free', 1, 0), (2, 'free', 1, 0), (3, 'pro', 1, 0);
INSERT INTO traps.users VALUES (1, 'pro', 2, 0), (2, 'free', 2, 1);

CREATE TABLE traps.`price list` (shop UInt8, sku UInt32, price UInt32, updated DateTime('UTC'), twice UInt64 ALIAS price * 2)
ENGINE = ReplacingMergeTree ORDER BY (shop, sku) SETTINGS max_bytes_to_merge_at_max_space_in_pool = 1;
INSERT INTO traps.`price list` VALUES (1, 1, 100, 1000), (1, 2, 50, 1000);
INSERT INTO traps.`price list` VALUES (1, 1, 80, 2000);

CREATE VIEW traps.raw_orders AS SELECT * FROM dw.orders;
CREATE VIEW traps.paid AS SELECT order_id, net_amt FROM traps.raw_orders WHERE status = 'paid';
CREATE VIEW traps.current_orders AS SELECT * FROM dw.orders FINAL;
CREATE VIEW traps.latest AS SELECT order_id, argMax(net_amt, ver) AS amount FROM dw.orders GROUP BY order_id;
CREATE VIEW traps.by_status AS SELECT net_amt FROM dw.orders WHERE status = {status:String};
CREATE VIEW traps.final_by_status AS SELECT net_amt FROM dw.orders FINAL WHERE status = {status:String};
CREATE VIEW traps.tuned AS SELECT * FROM dw.orders SETTINGS max_threads = 2;
CREATE VIEW traps.tuned_final AS SELECT * FROM dw.orders SETTINGS max_threads = 2, final = 1;
CREATE TABLE traps.buffered AS dw.orders ENGINE = Buffer(dw, orders, 1, 10, 100, 1000, 10000, 10000, 100000);
CREATE VIEW traps.buyers AS SELECT user_id, name FROM dw.customers;
CREATE TABLE traps.all_orders AS dw.orders ENGINE = Merge('dw', '^orders');

CREATE TABLE traps.feed (id UInt32, ver UInt32) ENGINE = Null;
CREATE TABLE traps.seen (id UInt32, ver UInt32)
ENGINE = ReplacingMergeTree(ver) ORDER BY id SETTINGS max_bytes_to_merge_at_max_space_in_pool = 1;
CREATE MATERIALIZED VIEW traps.seen_mv TO traps.seen AS SELECT * FROM traps.feed;
CREATE MATERIALIZED VIEW traps.inner_mv
ENGINE = ReplacingMergeTree(ver) ORDER BY id SETTINGS max_bytes_to_merge_at_max_space_in_pool = 1
AS SELECT * FROM traps.feed;
INSERT INTO traps.feed VALUES (1, 1), (2, 1);
INSERT INTO traps.feed VALUES (1, 2);
