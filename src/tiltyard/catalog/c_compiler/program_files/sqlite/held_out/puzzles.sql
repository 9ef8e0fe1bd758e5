WITH RECURSIVE file(f) AS (VALUES(0) UNION ALL SELECT f + 1 FROM file WHERE f < 7),
board(rank, files, rising, falling, placed) AS (
  VALUES(0, 0, 0, 0, '')
  UNION ALL
  SELECT rank + 1, files | (1 << f), (rising | (1 << f)) << 1, (falling | (1 << f)) >> 1,
    placed || f
  FROM board, file WHERE rank < 8 AND (files | rising | falling) & (1 << f) = 0)
SELECT count(*), min(placed), max(placed) FROM board WHERE rank = 8;
CREATE TABLE road AS
WITH RECURSIVE n(i) AS (VALUES(0) UNION ALL SELECT i + 1 FROM n WHERE i < 149)
SELECT i % 50 AS here, (i * i + 7) % 53 AS there, 1 + i % 9 * 0.25 AS miles FROM n;
WITH RECURSIVE trip(town, miles) AS (
  VALUES(0, 0.0) UNION SELECT there, trip.miles + road.miles FROM trip JOIN road ON here = town
  WHERE trip.miles < 12)
SELECT json_group_object(CAST(town AS TEXT), best)
FROM (SELECT town, min(miles) best FROM trip GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 5);
SELECT count(*) FROM (SELECT here FROM road EXCEPT SELECT there FROM road);
SELECT count(a.here), count(b.here) FROM road a FULL JOIN road b ON a.there = b.here + 20;
SELECT fullkey, atom FROM json_tree(json_patch('{"a":[1,-2e2],"b":{"c":0}}', '{"b":{"c":"\u0041"}}'))
WHERE atom NOT NULL;
SELECT printf('%,d %.4e %.5f', 1 << 40, pow(7, 30), ln(1000)), quote(x'00ff'), unicode('ß');
SELECT abs(-9223372036854775807 - 1);
