-- The view `updates` over a file of Nomad frames. The JSON format skips every field that is not declared.
CREATE TABLE frames (
  Events ARRAY<ROW<Payload ROW<Allocation ROW<
    Namespace STRING, JobID STRING, ID STRING, TaskGroup STRING, NodeID STRING, NodeName STRING, ClientStatus STRING,
    DesiredDescription STRING, CreateTime BIGINT, ModifyTime BIGINT>>>>,
  `Index` BIGINT,
  -- As an event time the index gets Flink's mini-batched deduplication. As a number it gets a slower top-1.
  rowtime AS TO_TIMESTAMP_LTZ(`Index`, 3),
  WATERMARK FOR rowtime AS rowtime
) WITH ('connector' = 'filesystem', 'path' = '${input}', 'format' = 'json');

CREATE VIEW allocations AS
SELECT e.Payload.Allocation AS a, rowtime FROM frames CROSS JOIN UNNEST(Events) AS e (Payload);

CREATE VIEW updates AS
SELECT a.Namespace AS namespace, a.JobID AS job, a.ID AS task, a.TaskGroup AS `group`, a.NodeID AS node,
  a.NodeName AS nodeName, a.ClientStatus AS state, a.DesiredDescription AS reason,
  CAST(a.CreateTime AS STRING) AS created, CAST(a.ModifyTime AS STRING) AS updated, rowtime,
  CASE
    WHEN a.ClientStatus = 'complete' THEN 2
    WHEN a.ClientStatus IN ('failed', 'lost') THEN 3
    ELSE 1
  END AS phase
FROM allocations
WHERE a.ID IS NOT NULL;
