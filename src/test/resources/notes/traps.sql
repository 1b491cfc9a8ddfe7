-- Model-labelled. One query a line; FINAL changes the answer of each.
SELECT sum(net_amt) FROM dw.orders WHERE status = 'paid'
SELECT count() FROM dw.orders
SELECT avg(net_amt) FROM dw.orders
SELECT status, count() FROM dw.orders GROUP BY status
SELECT toYYYYMM(created_at) AS month, sum(net_amt) FROM dw.orders GROUP BY month
SELECT count(order_id) FROM dw.orders WHERE order_id < 1000
SELECT order_id FROM dw.orders WHERE order_id < 100
SELECT * FROM dw.orders ORDER BY order_id, ver LIMIT 50
SELECT uniqExact(order_id) FROM dw.orders WHERE status = 'pending'
SELECT uniqExactIf(order_id, status = 'paid') FROM dw.orders
SELECT DISTINCT order_id FROM dw.orders WHERE status = 'pending' AND order_id < 1000
SELECT DISTINCT order_id, status FROM dw.orders WHERE order_id < 100
SELECT status, uniqExact(order_id) FROM dw.orders GROUP BY status
SELECT order_id, min(ver) FROM dw.orders WHERE order_id < 100 GROUP BY order_id
SELECT c.segment, sum(o.net_amt) FROM dw.orders o JOIN dw.customers c ON c.user_id = o.user_id GROUP BY c.segment
SELECT count() FROM dw.customers LEFT JOIN dw.orders USING (user_id)
SELECT count() FROM dw.customers c, dw.orders o WHERE c.user_id = o.user_id
SELECT count() FROM dw.orders a FINAL JOIN dw.orders b ON a.order_id = b.order_id
SELECT count() FROM dw.orders o LEFT SEMI JOIN dw.customers c ON c.user_id = o.user_id
SELECT count() FROM dw.customers WHERE user_id IN (SELECT user_id FROM dw.orders WHERE status = 'pending')
SELECT count() FROM dw.customers WHERE user_id NOT IN (SELECT user_id FROM dw.orders WHERE status = 'pending')
SELECT count() FROM dw.customers WHERE user_id IN (SELECT user_id FROM dw.orders GROUP BY user_id HAVING count() > 12)
SELECT (SELECT sum(net_amt) FROM dw.orders) / count() FROM dw.customers
WITH paid AS (SELECT * FROM dw.orders WHERE status = 'paid') SELECT sum(net_amt) FROM paid
WITH orders AS (SELECT net_amt FROM dw.orders) SELECT sum(net_amt) FROM orders
SELECT count() FROM dw.orders FINAL UNION ALL SELECT count() FROM dw.orders
SELECT count() FROM (SELECT session_id FROM dw.events EXCEPT SELECT order_id FROM dw.orders WHERE order_id < 100)
SELECT sum(net_amt) FROM dw.orders /* FINAL */ WHERE status != 'FINAL argMax LIMIT 1 BY'
SELECT sum(a) FROM (SELECT argMax(net_amt, ver) AS a FROM dw.orders WHERE status = 'paid' GROUP BY order_id)
SELECT sum(a) FROM (SELECT argMax(status, ver) AS s, sum(net_amt) AS a FROM dw.orders GROUP BY order_id) WHERE s = 'paid'
SELECT countIf(s = 'paid') FROM (SELECT argMin(status, ver) AS s FROM dw.orders GROUP BY order_id)
SELECT sum(net_amt) FROM (SELECT * FROM dw.orders WHERE status = 'paid' ORDER BY ver DESC LIMIT 1 BY order_id)
SELECT countIf(status = 'paid') FROM (SELECT * FROM dw.orders ORDER BY ver LIMIT 1 BY order_id)
SELECT order_id FROM dw.orders ORDER BY order_id LIMIT 20 OFFSET 100
SELECT count() FROM (SELECT * FROM dw.orders ORDER BY ver DESC LIMIT 2 BY order_id)
SELECT count() FROM (SELECT row_number() OVER (PARTITION BY order_id ORDER BY ver DESC) AS n FROM dw.orders WHERE status = 'paid') WHERE n = 1
SELECT DISTINCT sum(net_amt) OVER () FROM dw.orders
SELECT count() FROM dw.orders ARRAY JOIN [1, 2] AS copy
SELECT count() FROM view(SELECT order_id FROM dw.orders)
SELECT count() FROM merge('dw', '^orders$')
SELECT count() FROM merge(REGEXP('^dw$'), '^orders$')
SELECT count() FROM traps.all_orders
SELECT count() FROM traps.raw_orders
SELECT count() FROM traps.raw_orders FINAL
SELECT uniqExact(order_id) FROM traps.paid
SELECT sum(net_amt) FROM traps.by_status(status = 'paid')
SELECT count() FROM traps.seen_mv
SELECT count() FROM traps.inner_mv
SELECT sum(total) FROM traps.carts
SELECT sum(total) FROM traps.carts WHERE sign = 1
SELECT sum(total * sign) FROM traps.carts WHERE sign > 0
SELECT sum(total * sign) / count() FROM traps.carts
SELECT uniqExact(cart_id) FROM traps.carts
SELECT count() FROM (SELECT cart_id, sum(sign) FROM traps.carts GROUP BY cart_id)
SELECT sum(units) FROM traps.stock
SELECT DISTINCT sku FROM traps.stock
SELECT count() FROM traps.users WHERE gone = 0
SELECT id, argMax(plan, ver) FROM traps.users GROUP BY id
SELECT id, argMax(plan, ver) FROM traps.users WHERE NOT gone GROUP BY id
SELECT max(twice) FROM traps.`price list`
SELECT count() FROM traps.tuned
SELECT count() FROM traps.buffered
SELECT status, sum(net_amt) FROM dw.orders GROUP BY GROUPING SETS ((status), ())
SELECT count() FROM dw.orders WHERE ver IN (SELECT max(ver) FROM dw.orders GROUP BY order_id)
SELECT `a b` FROM (SELECT max(order_id) AS a, sum(ver) AS `a b` FROM dw.orders)
