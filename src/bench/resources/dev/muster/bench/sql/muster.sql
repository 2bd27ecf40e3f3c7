-- The view `updates` over a file in Muster's format. Job and node lines are skipped.
CREATE TABLE lines (
  kind STRING, namespace STRING, job STRING, task STRING, `group` STRING, node STRING, nodeName STRING,
  state STRING, reason STRING, created STRING, `time` STRING, version BIGINT,
  -- As an event time the version gets Flink's mini-batched deduplication. As a number it gets a slower top-1.
  rowtime AS TO_TIMESTAMP_LTZ(version, 3),
  WATERMARK FOR rowtime AS rowtime
) WITH ('connector' = 'filesystem', 'path' = '${input}', 'format' = 'json');

CREATE VIEW updates AS
SELECT namespace, job, task, `group`, node, nodeName, state, reason, created, `time` AS updated, rowtime,
  CASE
    WHEN state = 'pending' THEN 0
    WHEN state IN ('succeeded', 'killed') THEN 2
    WHEN state IN ('failed', 'lost') THEN 3
    ELSE 1
  END AS phase
FROM lines
WHERE kind = 'task';
