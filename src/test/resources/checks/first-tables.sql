-- A bike hire firm. Its data holds every trap that the checks look for.
CREATE DATABASE hire;
CREATE TABLE hire.riders (rider_id UInt32, name String, city LowCardinality(String), plan LowCardinality(String), joined Date, referrer_id Nullable(UInt32)) ENGINE = MergeTree ORDER BY rider_id
AS SELECT number + 1, concat(['Émile', 'Ana', 'Øyvind', 'Li'][1 + number % 4], ' ', toString(number)), ['Lyon', 'Porto', 'Oslo'][1 + cityHash64(number, 1) % 3], ['Annual', 'Monthly', 'PayAsYouGo'][1 + cityHash64(number, 2) % 3], toDate('2025-01-01') + cityHash64(number, 3) % 365, if(number % 4 = 0, 1 + cityHash64(number, 4) % 50, NULL) FROM numbers(2000);
CREATE TABLE hire.rides (ride_id UInt64, rider_id UInt32, started_at DateTime('UTC'), day Date MATERIALIZED toDate(started_at), minutes UInt16, fare Decimal(10, 2), status LowCardinality(String), channel LowCardinality(String), rating Nullable(UInt8), tags Array(String), meta Map(String, String), payload String) ENGINE = MergeTree ORDER BY (started_at, ride_id)
AS SELECT number + 1, 1 + cityHash64(number, 1) % 1700, toDateTime('2026-01-01 00:00:00', 'UTC') + number * 450, 3 + cityHash64(number, 2) % 400, toDecimal64(100 + cityHash64(number, 3) % 2400, 2) / 100, if(cityHash64(number, 4) % 10 = 0, 'cancelled', 'completed'), ['app', 'app', 'App ', 'kiosk'][1 + cityHash64(number, 5) % 4], if(cityHash64(number, 6) % 3 = 0, NULL, 1 + cityHash64(number, 7) % 5), arraySlice(['electric', 'cargo', 'night'], 1, cityHash64(number, 8) % 4), if(cityHash64(number, 9) % 5 = 0, map('promo_code', 'SPRING', 'os', 'ios'), map('os', 'android')), concat('{"bike":{"battery":', toString(cityHash64(number, 10) % 100), '},"dockId":"', toString(cityHash64(number, 11) % 40), '"}') FROM numbers(20000);
CREATE TABLE hire.stops (ride_id UInt64, stop UInt8, station String) ENGINE = MergeTree ORDER BY (ride_id, stop)
AS SELECT number + 1, stop, concat('S', toString(cityHash64(number, stop) % 40)) FROM numbers(20000) ARRAY JOIN range(1, 2 + cityHash64(number) % 3) AS stop;
CREATE TABLE hire.daily_fares (day Date, rides UInt64, fare Decimal(18, 2)) ENGINE = SummingMergeTree ORDER BY day SETTINGS max_bytes_to_merge_at_max_space_in_pool = 1;
INSERT INTO hire.daily_fares SELECT day, count(), sum(fare) FROM hire.rides WHERE ride_id % 2 = 0 GROUP BY day;
INSERT INTO hire.daily_fares SELECT day, count(), sum(fare) FROM hire.rides WHERE ride_id % 2 = 1 GROUP BY day;
CREATE TABLE hire.bikes (bike_id UInt32, model LowCardinality(String), state LowCardinality(String), updated DateTime('UTC')) ENGINE = ReplacingMergeTree(updated) ORDER BY bike_id SETTINGS max_bytes_to_merge_at_max_space_in_pool = 1;
INSERT INTO hire.bikes SELECT number, ['city', 'cargo', 'electric'][1 + number % 3], 'ready', toDateTime('2026-01-01 00:00:00', 'UTC') FROM numbers(600);
INSERT INTO hire.bikes SELECT number, ['city', 'cargo', 'electric'][1 + number % 3], 'repair', toDateTime('2026-02-01 00:00:00', 'UTC') FROM numbers(600) WHERE number % 5 = 0;
CREATE TABLE hire.stations (station String, docks UInt16, updated DateTime('UTC')) ENGINE = ReplacingMergeTree(updated) ORDER BY station
AS SELECT concat('S', toString(number)), 10 + number, toDateTime('2026-01-01 00:00:00', 'UTC') FROM numbers(40);
CREATE TABLE hire.plans (plan String, price Decimal(8, 2), tier Enum8('Basic' = 1, 'Gold' = 2), note String, since Date32) ENGINE = MergeTree ORDER BY plan;
INSERT INTO hire.plans VALUES ('Annual', 99, 'Gold', '', '1965-03-01'), ('Monthly', 12.5, 'Basic', 'popular', '2020-01-01'), ('PayAsYouGo', 0, 'Basic', '', '2021-01-01');
CREATE TABLE hire.repairs (id UInt32, parts Nullable(UInt16), labour Nullable(UInt16), hours UInt8, info JSON) ENGINE = MergeTree ORDER BY id
AS SELECT number, if(number % 4 = 0, NULL, 10), 20, number % 5, '{"shop":{"city":"Oslo"}}' FROM numbers(100);
CREATE TABLE hire.city_days (city String, riders AggregateFunction(uniqExact, UInt32), most SimpleAggregateFunction(max, UInt32)) ENGINE = AggregatingMergeTree ORDER BY city SETTINGS max_bytes_to_merge_at_max_space_in_pool = 1;
INSERT INTO hire.city_days SELECT city, uniqExactState(rider_id), max(rider_id) FROM hire.riders WHERE rider_id <= 1000 GROUP BY city;
INSERT INTO hire.city_days SELECT city, uniqExactState(rider_id), max(rider_id) FROM hire.riders WHERE rider_id > 1000 GROUP BY city;
CREATE VIEW hire.rider_rides AS SELECT r.rider_id AS rider_id, city, ride_id, fare, minutes FROM hire.riders AS r LEFT JOIN hire.rides AS d ON d.rider_id = r.rider_id;
CREATE VIEW hire.ride_stops AS SELECT ride_id, fare, station FROM hire.rides JOIN hire.stops USING (ride_id);
CREATE VIEW hire.city_rides AS SELECT r.rider_id AS rider_id, ride_id FROM hire.riders AS r LEFT JOIN hire.rides AS d ON d.rider_id = r.rider_id WHERE city = {city:String};
