-- Model-labelled. One query a line; FINAL changes the answer of none.
SELECT sum(net_amt) FROM dw.orders FINAL WHERE status = 'paid'
SELECT count() FROM dw.orders AS o FINAL
SELECT sum(a) FROM (SELECT argMax(net_amt, ver) AS a, argMax(status, ver) AS s FROM dw.orders GROUP BY order_id) WHERE s = 'paid'
SELECT order_id, argMax(net_amt, ver) FROM dw.orders WHERE order_id < 100 GROUP BY order_id HAVING argMax(status, ver) = 'paid'
SELECT sum(t.1) FROM (SELECT argMax((net_amt, status), ver) AS t FROM dw.orders WHERE created_at >= '2026-02-01' GROUP BY order_id)
SELECT sum(a) FROM (SELECT argMax(net_amt, ver) AS a, count() AS unused FROM dw.orders GROUP BY order_id)
SELECT argMax(status, ver) FROM dw.orders WHERE order_id = 7
SELECT order_id, max(ver) FROM dw.orders WHERE order_id < 100 GROUP BY order_id
SELECT sum(net_amt) FROM (SELECT * FROM dw.orders ORDER BY ver DESC LIMIT 1 BY order_id) WHERE status = 'paid'
SELECT order_id, status FROM dw.orders ORDER BY order_id, ver DESC LIMIT 1 BY order_id LIMIT 50
SELECT order_id, status FROM (SELECT * FROM dw.orders WHERE order_id < 100 ORDER BY ver DESC) LIMIT 1 BY order_id
SELECT DISTINCT ON (order_id) order_id, status FROM dw.orders WHERE order_id < 100 ORDER BY ver DESC
SELECT status FROM dw.orders WHERE order_id = 7 ORDER BY ver DESC LIMIT 1
SELECT count() FROM (SELECT * FROM dw.orders LIMIT 1 BY order_id)
SELECT sum(net_amt) FROM (SELECT *, row_number() OVER (PARTITION BY order_id ORDER BY ver DESC) AS n FROM dw.orders) WHERE n = 1 AND status = 'paid'
SELECT order_id, status FROM dw.orders WHERE order_id < 100 QUALIFY ver = max(ver) OVER (PARTITION BY order_id)
SELECT sum(net_amt) FROM dw.orders WHERE status = 'paid' AND (order_id, ver) IN (SELECT order_id, max(ver) FROM dw.orders GROUP BY order_id)
SELECT sum(o.net_amt) FROM dw.orders o JOIN (SELECT order_id, max(ver) AS v FROM dw.orders GROUP BY order_id) m ON o.order_id = m.order_id AND o.ver = m.v WHERE o.status = 'paid'
SELECT sum(net_amt) FROM dw.orders JOIN (SELECT order_id, max(ver) AS ver FROM dw.orders GROUP BY order_id) m USING (order_id, ver)
SELECT uniqExact(order_id) FROM dw.orders
SELECT count(DISTINCT order_id) FROM dw.orders WHERE order_id % 2 = 0
SELECT min(order_id), max(order_id) FROM dw.orders
SELECT toYYYYMM(created_at) AS month, uniqExact(order_id) FROM dw.orders GROUP BY month
SELECT DISTINCT order_id FROM dw.orders ORDER BY order_id LIMIT 10
SELECT count() FROM (SELECT order_id FROM dw.orders GROUP BY order_id)
SELECT count() FROM (SELECT order_id FROM dw.orders UNION DISTINCT SELECT session_id FROM dw.events)
SELECT count() FROM (SELECT session_id FROM dw.events EXCEPT DISTINCT SELECT order_id FROM dw.orders WHERE order_id < 100)
SELECT count() FROM dw.events WHERE session_id IN (SELECT order_id FROM dw.orders WHERE order_id < 100)
SELECT count() FROM dw.events e LEFT SEMI JOIN dw.orders o ON o.order_id = e.session_id
SELECT uniqExact(e.user_id) FROM dw.events e JOIN dw.orders o ON o.order_id = e.session_id
SELECT count() FROM dw.customers WHERE EXISTS (SELECT * FROM dw.orders WHERE order_id = 7)
SELECT (SELECT max(order_id) FROM dw.orders) + 1
SELECT order_id, net_amt FROM dw.orders LIMIT 0
SELECT c.segment, sum(o.net_amt) FROM dw.customers c JOIN dw.orders o FINAL ON c.user_id = o.user_id GROUP BY c.segment
SELECT count() FROM dw.customers WHERE user_id IN (SELECT user_id FROM dw.orders FINAL WHERE status = 'pending')
WITH now AS (SELECT * FROM dw.orders FINAL) SELECT status, count() FROM now GROUP BY status
WITH unused AS (SELECT * FROM dw.orders) SELECT count() FROM dw.customers
WITH orders AS (SELECT * FROM dw.events) SELECT count() FROM orders
SELECT count() FROM dw.events WHERE url != 'FROM dw.orders'
SELECT site_id, uniqMerge(users), sum(hits) FROM dw.daily_traffic GROUP BY site_id
SELECT sum(hits) FROM dw.daily_traffic_mv
SELECT engine FROM system.tables WHERE database = 'dw' AND name = 'orders'
SELECT count() FROM view(SELECT order_id FROM dw.orders FINAL)
SELECT count() FROM merge('dw', '^orders$') FINAL
SELECT count() FROM merge('dw', '^customers$')
SELECT count() FROM traps.all_orders FINAL
SELECT sum(net_amt) FROM traps.current_orders WHERE status = 'paid'
SELECT sum(amount) FROM traps.latest
SELECT uniqExact(order_id) FROM traps.raw_orders
SELECT sum(net_amt) FROM (SELECT * FROM traps.raw_orders ORDER BY ver DESC LIMIT 1 BY order_id) WHERE status = 'paid'
SELECT sum(net_amt) FROM traps.final_by_status(status = 'paid')
SELECT count() FROM traps.seen_mv FINAL
SELECT sum(total * sign), sum(sign) FROM traps.carts
SELECT shop, sum(sign * total) / sum(sign) FROM traps.carts WHERE total > 5 GROUP BY shop
SELECT sumIf(if(sign = 1, total, -total), shop = 'a') FROM traps.carts
SELECT count() FROM (SELECT cart_id FROM traps.carts GROUP BY cart_id HAVING sum(sign) > 0)
SELECT sku, sum(units * s) FROM traps.stock GROUP BY sku, v HAVING sum(s) > 0
SELECT id, argMax(plan, ver) FROM traps.users GROUP BY id HAVING argMax(gone, ver) = 0
SELECT count() FROM (SELECT * FROM traps.users ORDER BY ver DESC LIMIT 1 BY id) WHERE gone = 0
SELECT shop, sku, argMax(price, updated) FROM traps.`price list` GROUP BY shop, sku
SELECT count() FROM traps.tuned_final
SELECT sumIf(total, sign = 1) - sumIf(total, sign = -1) FROM traps.carts
SELECT count() FROM dw.events e ANY LEFT JOIN dw.orders o ON o.order_id = e.session_id
SELECT count() FROM dw.events e WHERE EXISTS (SELECT 1 FROM dw.orders o WHERE o.order_id = e.session_id)
SELECT a FROM (SELECT sum(ver) AS `a b`, max(order_id) AS a FROM dw.orders)
