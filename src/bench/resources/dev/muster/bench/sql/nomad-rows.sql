-- The views that rows.sql reads, over a file of Nomad frames. The JSON format skips every field that is not declared.
CREATE TABLE frames (
  Events ARRAY<ROW<Type STRING, Payload ROW<
    Allocation ROW<
      Namespace STRING, JobID STRING, ID STRING, Name STRING, TaskGroup STRING, NodeID STRING, NodeName STRING,
      ClientStatus STRING, DesiredStatus STRING, DesiredDescription STRING, DeploymentID STRING,
      DeploymentStatus ROW<Healthy BOOLEAN>, TaskStates MAP<STRING, ROW<Restarts INT>>,
      CreateTime BIGINT, ModifyTime BIGINT>,
    Job ROW<
      Namespace STRING, ID STRING, Type STRING, ParentID STRING, Version BIGINT,
      TaskGroups ARRAY<ROW<Name STRING, `Count` INT>>>,
    Node ROW<
      ID STRING, Name STRING, Datacenter STRING, NodePool STRING, Status STRING, SchedulingEligibility STRING,
      Drain BOOLEAN>>>>,
  `Index` BIGINT,
  -- As an event time the index gets Flink's mini-batched deduplication. As a number it gets a slower top-1.
  rowtime AS TO_TIMESTAMP_LTZ(`Index`, 3),
  WATERMARK FOR rowtime AS rowtime
) WITH ('connector' = 'filesystem', 'path' = '${input}', 'format' = 'json');

CREATE TEMPORARY VIEW events AS
SELECT e.cause, e.Payload.Allocation AS a, e.Payload.Job AS j, e.Payload.Node AS n, rowtime
FROM frames CROSS JOIN UNNEST(Events) AS e (cause, Payload);

-- An allocation does not name its job's version. Its exit code is among its events, which would be dear to parse.
CREATE TEMPORARY VIEW task_updates AS
SELECT a.Namespace AS namespace, a.JobID AS job, a.ID AS task, a.TaskGroup AS `group`,
  CAST(SPLIT_INDEX(SPLIT_INDEX(a.Name, 91, 1), 93, 0) AS INT) AS `instance`, a.NodeID AS node, a.NodeName AS nodeName,
  CAST(NULL AS BIGINT) AS specVersion,
  CASE
    WHEN a.ClientStatus = 'complete' THEN IF(a.DesiredStatus = 'run', 'succeeded', 'killed')
    WHEN a.ClientStatus = 'failed' OR a.ClientStatus = 'lost' THEN a.ClientStatus
    WHEN a.DesiredStatus <> 'run' THEN 'stopping'
    WHEN a.ClientStatus = 'pending' THEN 'starting'
    ELSE a.ClientStatus
  END AS state,
  a.ClientStatus = 'running' AND a.DesiredStatus = 'run'
    AND (a.DeploymentID IS NULL OR a.DeploymentStatus.Healthy IS TRUE) AS serving,
  a.DesiredDescription AS reason, MAP_VALUES(a.TaskStates)[1].Restarts AS restarts, CAST(NULL AS INT) AS exitCode,
  CAST(a.CreateTime AS STRING) AS created, CAST(a.ModifyTime AS STRING) AS `time`, rowtime
FROM events
WHERE a.ID IS NOT NULL;

CREATE TEMPORARY VIEW group_updates AS
SELECT namespace, job, g.name AS `group`, type, parent, specVersion, g.desired, rowtime
FROM (
  SELECT j.Namespace AS namespace, j.ID AS job, j.Type AS type, NULLIF(j.ParentID, '') AS parent,
    j.Version AS specVersion, j.TaskGroups AS `groups`, rowtime
  FROM events WHERE j.ID IS NOT NULL)
CROSS JOIN UNNEST(`groups`) AS g (name, desired);

-- A client's report on its allocations brings its node along, unchanged.
CREATE TEMPORARY VIEW node_updates AS
SELECT n.ID AS node, n.Name AS name, n.Datacenter AS datacenter, n.NodePool AS pool, n.Status AS status,
  n.SchedulingEligibility = 'eligible' AS eligible, n.Drain AS draining, rowtime
FROM events
WHERE n.ID IS NOT NULL AND cause <> 'AllocationUpdated';
