PRAGMA foreign_keys = ON;
CREATE TABLE account(id INTEGER PRIMARY KEY, balance INT CHECK (balance > -9000000));
CREATE TABLE transfer(payer REFERENCES account ON DELETE CASCADE, payee, amount, day);
CREATE TRIGGER settle AFTER INSERT ON transfer BEGIN
  UPDATE account SET balance = balance - new.amount WHERE id = new.payer;
  UPDATE account SET balance = balance + new.amount WHERE id = new.payee;
END;
WITH RECURSIVE n(i) AS (VALUES(0) UNION ALL SELECT i + 1 FROM n WHERE i < 210)
INSERT INTO account SELECT i, 0 FROM n;
WITH RECURSIVE n(i, r) AS (
  VALUES(1, 77) UNION ALL SELECT i + 1, r * 48271 % 2147483647 FROM n WHERE i < 6000)
INSERT INTO transfer
SELECT r % 211, r / 211 % 211, r % 9973, date('1999-11-30', (i / 9) || ' days') FROM n;
SELECT id, balance, rank() OVER (ORDER BY balance DESC) FROM account ORDER BY 3, 1 LIMIT 4;
SELECT month, paid, paid - lag(paid) OVER (ORDER BY month)
FROM (SELECT strftime('%Y-%m', day) month, sum(amount) paid FROM transfer GROUP BY 1) LIMIT 5;
INSERT INTO transfer VALUES(500, 1, 1, NULL);
INSERT INTO transfer VALUES(2, 1, 99999999, NULL);
SAVEPOINT trial;
DELETE FROM account WHERE balance < 0;
SELECT count(*), total(amount) FROM transfer;
ROLLBACK TO trial;
RELEASE trial;
INSERT INTO account VALUES(5, 1) ON CONFLICT DO UPDATE SET balance = balance * 2 RETURNING *;
