-- Revenue for each country, in one month.
-- @param month Any day of the month
-- @param top Countries to return (default: 3)
SELECT country, sum(amount) AS revenue
FROM shop.orders FINAL
JOIN shop.customers USING customer_id
WHERE status = 'paid' AND toStartOfMonth(ordered_at) = toStartOfMonth({month:Date})
GROUP BY country
ORDER BY revenue DESC
LIMIT {top:UInt8}
