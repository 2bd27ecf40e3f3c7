-- Tables: the newest row per task, and its counts per job, per job and node, and per node.
-- A phase is 0 pending, 1 active, 2 finished or 3 failed. All four outputs share one source and one deduplication.
CREATE VIEW tasks AS
SELECT task, namespace, job, `group`, node, nodeName, state, reason, created, updated, phase
FROM (
  SELECT *, ROW_NUMBER() OVER (PARTITION BY task ORDER BY rowtime DESC) AS age
  FROM updates)
WHERE age = 1;

CREATE TABLE task_rows (
  task STRING, namespace STRING, job STRING, `group` STRING, node STRING, nodeName STRING,
  state STRING, reason STRING, created STRING, updated STRING,
  PRIMARY KEY (task) NOT ENFORCED
) WITH ('connector' = 'json-lines', 'path' = '${output}/runs');

CREATE TABLE job_counts (
  namespace STRING, job STRING, pending BIGINT, active BIGINT, finished BIGINT, failed BIGINT,
  PRIMARY KEY (namespace, job) NOT ENFORCED
) WITH ('connector' = 'json-lines', 'path' = '${output}/job-stats');

CREATE TABLE job_node_counts (
  namespace STRING, job STRING, node STRING, active BIGINT, finished BIGINT, failed BIGINT,
  PRIMARY KEY (namespace, job, node) NOT ENFORCED
) WITH ('connector' = 'json-lines', 'path' = '${output}/client-status');

CREATE TABLE node_counts (
  node STRING, activeTasks BIGINT, finished BIGINT, failed BIGINT,
  PRIMARY KEY (node) NOT ENFORCED
) WITH ('connector' = 'json-lines', 'path' = '${output}/node-status');

INSERT INTO task_rows
SELECT task, namespace, job, `group`, node, nodeName, state, reason, created, updated FROM tasks;

INSERT INTO job_counts
SELECT namespace, job,
  COUNT(*) FILTER (WHERE phase = 0), COUNT(*) FILTER (WHERE phase = 1),
  COUNT(*) FILTER (WHERE phase = 2), COUNT(*) FILTER (WHERE phase = 3)
FROM tasks GROUP BY namespace, job;

INSERT INTO job_node_counts
SELECT namespace, job, node,
  COUNT(*) FILTER (WHERE phase = 1), COUNT(*) FILTER (WHERE phase = 2), COUNT(*) FILTER (WHERE phase = 3)
FROM tasks GROUP BY namespace, job, node;

INSERT INTO node_counts
SELECT node,
  COUNT(*) FILTER (WHERE phase = 1), COUNT(*) FILTER (WHERE phase = 2), COUNT(*) FILTER (WHERE phase = 3)
FROM tasks GROUP BY node;
