-- Counts: the newest row per task, counted per job. A phase is 0 pending, 1 active, 2 finished or 3 failed.
CREATE VIEW tasks AS
SELECT namespace, job, phase
FROM (
  SELECT namespace, job, task, phase,
    ROW_NUMBER() OVER (PARTITION BY task ORDER BY rowtime DESC) AS age
  FROM updates)
WHERE age = 1;

CREATE TABLE job_counts (
  namespace STRING, job STRING, pending BIGINT, active BIGINT, finished BIGINT, failed BIGINT,
  PRIMARY KEY (namespace, job) NOT ENFORCED
) WITH ('connector' = 'json-lines', 'path' = '${output}/job-stats');

INSERT INTO job_counts
SELECT namespace, job,
  COUNT(*) FILTER (WHERE phase = 0), COUNT(*) FILTER (WHERE phase = 1),
  COUNT(*) FILTER (WHERE phase = 2), COUNT(*) FILTER (WHERE phase = 3)
FROM tasks GROUP BY namespace, job;
