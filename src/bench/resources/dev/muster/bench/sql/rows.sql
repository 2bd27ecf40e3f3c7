-- Rows: Muster's four largest streams with their main fields, and the groups that are over budget.

-- The aggregates compare a number, which is cheaper than the state's name.
CREATE TEMPORARY VIEW coded_updates AS
SELECT *,
  CASE state
    WHEN 'running' THEN 2 WHEN 'starting' THEN 1 WHEN 'stopping' THEN 3 WHEN 'killed' THEN 6 WHEN 'succeeded' THEN 5
    WHEN 'failed' THEN 7 WHEN 'lost' THEN 8 WHEN 'pending' THEN 0 ELSE 4
  END AS s
FROM task_updates;

-- A projection copies every string. This one is dropped, as it has the planner's order: the computed columns last.
CREATE TEMPORARY VIEW tasks AS
SELECT namespace, job, task, `group`, `instance`, node, nodeName, specVersion, state, reason, restarts, exitCode,
  created, `time`, rowtime, serving, s
FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY task ORDER BY rowtime DESC) AS age FROM coded_updates)
WHERE age = 1;

CREATE TEMPORARY VIEW job_groups AS
SELECT namespace, job, `group`, type, parent, specVersion, desired
FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY namespace, job, `group` ORDER BY rowtime DESC) AS age FROM group_updates)
WHERE age = 1;

CREATE TEMPORARY VIEW nodes AS
SELECT node, name, datacenter, pool, status, eligible, draining
FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY node ORDER BY rowtime DESC) AS age FROM node_updates)
WHERE age = 1;

CREATE TEMPORARY VIEW group_counts AS
SELECT namespace, job, `group`, COUNT(*) FILTER (WHERE serving) AS available,
  COUNT(*) FILTER (WHERE s = 0) AS pending, COUNT(*) FILTER (WHERE s = 1) AS `starting`,
  COUNT(*) FILTER (WHERE s = 2) AS `running`, COUNT(*) FILTER (WHERE s = 3) AS stopping,
  COUNT(*) FILTER (WHERE s = 4) AS `unknown`, COUNT(*) FILTER (WHERE s = 5) AS succeeded,
  COUNT(*) FILTER (WHERE s = 6) AS killed, COUNT(*) FILTER (WHERE s = 7) AS failed, COUNT(*) FILTER (WHERE s = 8) AS lost
FROM tasks GROUP BY namespace, job, `group`;

-- The budget is Muster's default: a quarter, rounded up, that leaves one instance.
CREATE TEMPORARY VIEW group_stats AS
SELECT g.namespace, g.job, g.`group`, type, parent, specVersion, desired, COALESCE(available, 0) AS available,
  GREATEST(desired - COALESCE(available, 0), 0) AS unavailable,
  LEAST((desired + 3) / 4, desired - 1) AS maxUnavailable,
  pending, `starting`, `running`, stopping, `unknown`, succeeded, killed, failed, lost
FROM job_groups AS g LEFT JOIN group_counts AS c ON g.namespace = c.namespace AND g.job = c.job AND g.`group` = c.`group`;

CREATE TEMPORARY VIEW placements AS
SELECT namespace, job, node, nodeName, COUNT(*) FILTER (WHERE serving) AS serving,
  COUNT(*) FILTER (WHERE s BETWEEN 1 AND 4) AS active, COUNT(*) FILTER (WHERE s = 2) AS `running`,
  COUNT(*) FILTER (WHERE s = 7) AS failed, COUNT(*) FILTER (WHERE s = 8) AS lost
FROM tasks GROUP BY namespace, job, node, nodeName;

-- An emptied node keeps its row here. Where that was deleted, the mini-batch outer join left some with their last counts.
CREATE TEMPORARY VIEW node_counts AS
SELECT node, SUM(active) AS activeTasks, ARRAY_AGG(namespace || '/' || job) FILTER (WHERE active > 0) AS jobs
FROM placements GROUP BY node;

CREATE TABLE runs (
  namespace STRING, job STRING, task STRING, `group` STRING, `instance` INT, node STRING, nodeName STRING,
  specVersion BIGINT, state STRING, serving BOOLEAN, reason STRING, restarts INT, exitCode INT, created STRING,
  `time` STRING,
  PRIMARY KEY (task) NOT ENFORCED
) WITH ('connector' = 'json-lines', 'path' = '${output}/runs');

CREATE TABLE job_stats (
  namespace STRING, job STRING, `group` STRING, type STRING, parent STRING, specVersion BIGINT,
  desired INT, available BIGINT, unavailable BIGINT, maxUnavailable INT,
  pending BIGINT, active BIGINT, finished BIGINT, failed BIGINT,
  byState ROW<pending BIGINT, `starting` BIGINT, `running` BIGINT, stopping BIGINT, `unknown` BIGINT,
    succeeded BIGINT, killed BIGINT, failed BIGINT, lost BIGINT>,
  PRIMARY KEY (namespace, job, `group`) NOT ENFORCED
) WITH ('connector' = 'json-lines', 'path' = '${output}/job-stats');

CREATE TABLE over_budget (
  namespace STRING, job STRING, `group` STRING, desired INT, available BIGINT, maxUnavailable INT,
  PRIMARY KEY (namespace, job, `group`) NOT ENFORCED
) WITH ('connector' = 'json-lines', 'path' = '${output}/over-budget', 'removals' = 'true');

CREATE TABLE client_status (
  namespace STRING, job STRING, node STRING, nodeName STRING, status STRING, serving BIGINT,
  PRIMARY KEY (namespace, job, node) NOT ENFORCED
) WITH ('connector' = 'json-lines', 'path' = '${output}/client-status');

CREATE TABLE node_status (
  node STRING, name STRING, datacenter STRING, pool STRING, status STRING, eligible BOOLEAN, draining BOOLEAN,
  activeTasks BIGINT, jobs ARRAY<STRING>,
  PRIMARY KEY (node) NOT ENFORCED
) WITH ('connector' = 'json-lines', 'path' = '${output}/node-status');

INSERT INTO runs
SELECT namespace, job, task, `group`, `instance`, node, nodeName, specVersion, state, serving, reason, restarts,
  exitCode, created, `time`
FROM tasks;

INSERT INTO job_stats
SELECT namespace, job, `group`, type, parent, specVersion, desired, available, unavailable, maxUnavailable,
  pending, `starting` + `running` + stopping + `unknown`, succeeded + killed, failed + lost,
  ROW(pending, `starting`, `running`, stopping, `unknown`, succeeded, killed, failed, lost)
FROM group_stats;

INSERT INTO over_budget
SELECT namespace, job, `group`, desired, available, maxUnavailable
FROM group_stats WHERE type = 'service' AND unavailable > maxUnavailable;

INSERT INTO client_status
SELECT namespace, job, node, nodeName,
  CASE
    WHEN `running` > 0 THEN 'running' WHEN active > 0 THEN 'starting'
    WHEN failed > 0 THEN 'failed' WHEN lost > 0 THEN 'lost' ELSE 'complete'
  END,
  serving
FROM placements;

INSERT INTO node_status
SELECT n.node, name, datacenter, pool, status, eligible, draining, activeTasks, jobs
FROM nodes AS n LEFT JOIN node_counts AS c ON n.node = c.node;
