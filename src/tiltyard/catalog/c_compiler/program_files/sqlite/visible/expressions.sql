SELECT 7 / 2, -7 % 3, 1 << 62, 9223372036854775807 + 1.0 > 0, 2.5 * 4, CAST('12abc' AS INT);
SELECT upper('lance'), substr('tournament', -4), replace('a-b-c', '-', '+'), hex('é');
SELECT 'herald' LIKE 'h_r%', 'herald' GLOB '*[x-z]', printf('%8.3f|%-5d|%x', 3.14159, 42, 255);
SELECT date('2020-02-28', '+2 days'), strftime('%j %H:%M', 1000000000, 'unixepoch');
SELECT json_extract('{"a": [1, {"b": 2.5}]}', '$.a[1].b'), round(sqrt(2), 6), coalesce(NULL, 3);
SELECT column1, sum(column1) OVER (ORDER BY column1 ROWS 1 PRECEDING) FROM (VALUES (3), (1), (8));
SELECT FROM nowhere;
