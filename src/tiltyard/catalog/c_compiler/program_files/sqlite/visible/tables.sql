CREATE TABLE knight(id INTEGER PRIMARY KEY, name TEXT UNIQUE, house INT, weight REAL);
WITH RECURSIVE n(i) AS (VALUES(1) UNION ALL SELECT i + 1 FROM n WHERE i < 5000)
INSERT INTO knight SELECT i, printf('k%05d', i * 7919 % 10007), i % 13, 60 + i % 41 / 2.0 FROM n;
CREATE INDEX by_house ON knight(house, weight);
SELECT house, count(*), round(avg(weight), 3), min(name) FROM knight GROUP BY 1 LIMIT 4;
SELECT count(*) FROM knight a JOIN knight b ON b.id = a.id * 2 WHERE a.house < b.house;
BEGIN;
DELETE FROM knight WHERE id % 3 = 0;
SELECT count(*) FROM knight;
ROLLBACK;
SELECT count(*) FROM knight;
INSERT INTO knight(name) VALUES('k07919');
PRAGMA integrity_check;
