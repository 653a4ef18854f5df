"""The listing of `thresher pairs`, in SQL."""

from pathlib import Path

import duckdb

READ_BASKETS = """
CREATE TEMP TABLE lines AS
  SELECT row_number() OVER () AS basket, list_distinct(string_split(trim(line), ' ')) AS names
  FROM read_csv($path, columns = {'line': 'VARCHAR'}, header = false, delim = '\t', quote = '')
"""
# Rare items are dropped first, and the self-join is on numbers rather than names.
COUNT_PAIRS = """
CREATE TEMP TABLE entries AS SELECT basket, unnest(names) AS name FROM lines;
CREATE TEMP TABLE items AS
  SELECT name, count(*) AS n, (row_number() OVER (ORDER BY name))::INTEGER AS item
  FROM entries GROUP BY name HAVING count(*) >= {least};
CREATE TEMP TABLE held AS
  SELECT basket::INTEGER AS basket, item FROM entries JOIN items USING (name);
CREATE TEMP MACRO cell(k, r, c, t) AS
  CASE WHEN k = 0 THEN 0 ELSE k * ln(k / (r::DOUBLE * c) * t) END;
COPY (
  WITH pairs AS (
    SELECT x.item AS a, y.item AS b, count(*) AS k
    FROM held x JOIN held y ON x.basket = y.basket AND x.item < y.item
    GROUP BY ALL HAVING count(*) >= {least})
  SELECT x.name AS a, y.name AS b, k AS count, k / t AS support, k / x.n AS confidence_ab,
         k / y.n AS confidence_ba, k * t / (x.n * y.n) AS lift,
         2 * (cell(k, x.n, y.n, t) + cell(x.n - k, x.n, t - y.n, t) + cell(y.n - k, t - x.n, y.n, t)
              + cell(t - x.n - y.n + k, t - x.n, t - y.n, t)) AS llr
  FROM pairs JOIN items x ON x.item = pairs.a JOIN items y ON y.item = pairs.b,
       (SELECT count(*) AS t FROM lines)
  ORDER BY k DESC, pairs.a, pairs.b
) TO 'pairs.tsv' (DELIMITER '\t', HEADER)
"""


def list_pairs(baskets: Path, least: int) -> None:
    with duckdb.connect() as database:
        database.execute("SET enable_progress_bar = false")
        database.execute(READ_BASKETS, {"path": str(baskets)})
        database.execute(COUNT_PAIRS.format(least=least))
