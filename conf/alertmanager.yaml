# An Alertmanager configuration for Muster's alerts. Replace the URLs, or give the receivers
# your pager's and chat's own integrations. Check it with: amtool check-config alertmanager.yaml

route:
  receiver: tickets
  # One notification for each rule and job. Nodes have no job, so those of a lost rack share one.
  # Prometheus's MusterViolation has the labels rule and job_name in place of an alertname and job of its own.
  group_by: [cluster, alertname, rule, namespace, job, job_name]
  group_wait: 30s
  group_interval: 5m
  repeat_interval: 4h
  routes:
    # Each Muster needs a dead man's switch of its own: on a shared one, a living Muster would hide a dead one.
    # Name yours here by `cluster` and `replica`. The watchdog of any other becomes a ticket.
    - matchers: ['alertname = MusterWatchdog']
      group_by: [cluster, alertname, replica]
      group_wait: 0s
      group_interval: 1m
      routes:
        # Repeats are decided at each group_interval. With equal values every second one can come just too early.
        - {matchers: ['cluster = default', 'replica = ""'], receiver: dead-mans-switch, repeat_interval: 50s}
        - {matchers: ['cluster = production', 'replica = a'], receiver: dead-mans-switch-a, repeat_interval: 50s}
        - {matchers: ['cluster = production', 'replica = b'], receiver: dead-mans-switch-b, repeat_interval: 50s}
    # All the services that lost their nodes share one page, however many they are.
    - matchers: ['alertname = MusterAvailability', 'cause = node-failure']
      receiver: pager
      group_by: [cluster, alertname, cause]
    - matchers: ['alertname = MusterViolation', 'rule = availability', 'cause = node-failure']
      receiver: pager
      group_by: [cluster, alertname, cause]
    # A service is down, or Muster cannot see the cluster and so would miss one that is.
    - matchers: ['alertname =~ "MusterAvailability|MusterSourceStale|MusterAlertsWithheld"']
      receiver: pager
    - matchers: ['alertname = MusterViolation', 'rule =~ "availability|source-stale"']
      receiver: pager
    # By default these are system-outage and required, besides those above.
    - matchers: ['severity = critical']
      receiver: pager
    # A failure that a retry has made good resolves 30 seconds after it fires, which the usual wait would swallow.
    - matchers: ['alertname = MusterBatchFailed']
      group_wait: 10s
    # One expired token hides the checks of every job, so a cluster's share one ticket.
    - matchers: ['alertname = MusterChecksUnknown']
      group_by: [cluster, alertname]
    - matchers: ['alertname = MusterViolation', 'rule = checks-unknown']
      group_by: [cluster, alertname, rule]

inhibit_rules:
  # A group that is short of instances has paged, and its summary names the cause. A crash loop adds
  # nothing to that, unless an override has made it critical.
  # It outlasts the outage by some minutes, so it still leaves a ticket.
  - source_matchers: ['alertname = MusterAvailability']
    target_matchers: ['alertname = MusterCrashLoop', 'severity != critical']
    equal: [cluster, namespace, job, group]
  # The four target rules catch slow or hidden trouble. A job that already has a more specific alert needs no second ticket.
  - source_matchers: ['alertname =~ "Muster(Availability|SystemOutage|Coverage|CrashLoop|Pending|BatchFailed)"']
    target_matchers: ['alertname =~ "Muster(Degraded|Rollout|Overdue|Required)"', 'severity != critical']
    equal: [cluster, namespace, job]
  # A dead node explains whatever else is wrong on it. It may be only a ticket, so it hides no page.
  - source_matchers: ['alertname = MusterNodeDown']
    target_matchers: ['alertname =~ "MusterCoverage|MusterDeviceUnhealthy"', 'severity != critical']
    equal: [cluster, node]
  # A broken driver explains why system jobs are missing from its node.
  - source_matchers: ['alertname = MusterNodeUnhealthy']
    target_matchers: ['alertname = MusterCoverage', 'severity != critical']
    equal: [cluster, node]
  # A system job that is out has paged once, and needs no ticket for each node.
  - source_matchers: ['alertname = MusterSystemOutage']
    target_matchers: ['alertname = MusterCoverage', 'severity != critical']
    equal: [cluster, namespace, job]
  # A stale source explains why alerts are withheld, but only for the same replica.
  - source_matchers: ['alertname = MusterSourceStale']
    target_matchers: ['alertname = MusterAlertsWithheld']
    equal: [cluster, replica]
  # The first five again, for violations that come by way of Prometheus.
  - source_matchers: ['alertname = MusterViolation', 'rule = availability']
    target_matchers: ['alertname = MusterViolation', 'rule = crash-loop', 'severity != critical']
    equal: [cluster, namespace, job_name, group]
  - source_matchers: ['alertname = MusterViolation', 'rule =~ "availability|system-outage|coverage|crash-loop|pending|batch-failed"']
    target_matchers: ['alertname = MusterViolation', 'rule =~ "degraded|rollout|overdue|required"', 'severity != critical']
    equal: [cluster, namespace, job_name]
  - source_matchers: ['alertname = MusterViolation', 'rule = node-down']
    target_matchers: ['alertname = MusterViolation', 'rule =~ "coverage|device-unhealthy"', 'severity != critical']
    equal: [cluster, node]
  - source_matchers: ['alertname = MusterViolation', 'rule = node-unhealthy']
    target_matchers: ['alertname = MusterViolation', 'rule = coverage', 'severity != critical']
    equal: [cluster, node]
  - source_matchers: ['alertname = MusterViolation', 'rule = system-outage']
    target_matchers: ['alertname = MusterViolation', 'rule = coverage', 'severity != critical']
    equal: [cluster, namespace, job_name]

receivers:
  - name: pager
    webhook_configs:
      - url: http://127.0.0.1:5001/pager
  - name: tickets
    webhook_configs:
      - url: http://127.0.0.1:5001/tickets
  - name: dead-mans-switch
    webhook_configs:
      - url: http://127.0.0.1:5001/dead-mans-switch
        # The watchdog resolves when Muster has died. That must not count as a sign of life.
        send_resolved: false
  - name: dead-mans-switch-a
    webhook_configs: [{url: 'http://127.0.0.1:5001/dead-mans-switch-a', send_resolved: false}]
  - name: dead-mans-switch-b
    webhook_configs: [{url: 'http://127.0.0.1:5001/dead-mans-switch-b', send_resolved: false}]
