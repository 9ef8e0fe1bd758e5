PRAGMA page_size = 1024;
PRAGMA cache_size = 20;
PRAGMA auto_vacuum = FULL;
CREATE TABLE scroll(title TEXT COLLATE NOCASE PRIMARY KEY, body, size AS (length(body))) WITHOUT ROWID;
WITH RECURSIVE n(i) AS (VALUES(1) UNION ALL SELECT i + 1 FROM n WHERE i < 1500)
INSERT INTO scroll
SELECT char(65 + i % 26 + i % 2 * 32) || (i * 611 % 1511), printf('%.*c', i * i % 2600, 'x') FROM n;
CREATE INDEX long_ones ON scroll(size DESC) WHERE size > 900;
UPDATE scroll SET body = zeroblob(size / 3) WHERE title LIKE '%7';
DELETE FROM scroll WHERE title BETWEEN 'f' AND 'n';
PRAGMA page_count;
ALTER TABLE scroll RENAME COLUMN body TO words;
VACUUM;
PRAGMA page_count;
PRAGMA journal_mode = WAL;
DELETE FROM scroll WHERE size % 4 = 1;
ANALYZE;
SELECT typeof(words), count(*), sum(size), max(title) FROM scroll GROUP BY 1;
SELECT group_concat(title) FROM (SELECT title FROM scroll WHERE size > 2500 ORDER BY size, 1 LIMIT 9);
PRAGMA integrity_check;
