-- The views that rows.sql reads, over a file in Muster's format. The file is read and parsed once for all three.
CREATE TABLE lines (
  kind STRING, namespace STRING, job STRING, task STRING, `group` STRING, `instance` INT, node STRING, nodeName STRING,
  specVersion BIGINT, state STRING, healthy BOOLEAN, reason STRING, restarts INT, exitCode INT, created STRING,
  type STRING, parent STRING, `groups` ARRAY<ROW<name STRING, `count` INT>>,
  name STRING, datacenter STRING, pool STRING, status STRING, eligible BOOLEAN, draining BOOLEAN,
  `time` STRING, version BIGINT,
  -- As an event time the version gets Flink's mini-batched deduplication. As a number it gets a slower top-1.
  rowtime AS TO_TIMESTAMP_LTZ(version, 3),
  WATERMARK FOR rowtime AS rowtime
) WITH ('connector' = 'filesystem', 'path' = '${input}', 'format' = 'json');

-- Where the branches part right at the table, the planner adds no mini-batch assigner, and every watermark ends a batch.
CREATE TEMPORARY VIEW updates AS
SELECT * FROM lines WHERE kind IS NOT NULL;

CREATE TEMPORARY VIEW task_updates AS
SELECT namespace, job, task, `group`, `instance`, node, nodeName, specVersion, state,
  state = 'running' AND healthy IS NOT FALSE AS serving, reason, restarts, exitCode, created, `time`, rowtime
FROM updates
WHERE kind = 'task';

CREATE TEMPORARY VIEW group_updates AS
SELECT namespace, job, g.name AS `group`, type, parent, specVersion, g.desired, rowtime
FROM (SELECT namespace, job, type, parent, specVersion, `groups`, rowtime FROM updates WHERE kind = 'job')
CROSS JOIN UNNEST(`groups`) AS g (name, desired);

CREATE TEMPORARY VIEW node_updates AS
SELECT node, name, datacenter, pool, status, eligible, draining, rowtime
FROM updates
WHERE kind = 'node';
