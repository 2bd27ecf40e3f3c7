# An Alertmanager configuration for Muster's alerts. Replace the three URLs, or give the receivers
# your pager's and chat's own integrations. Check it with: amtool check-config alertmanager.yaml

route:
  receiver: tickets
  # One notification for each rule and job. Nodes have no job, so a lost rack is one notification too.
  group_by: [cluster, alertname, namespace, job]
  group_wait: 30s
  group_interval: 5m
  repeat_interval: 4h
  routes:
    - matchers: ['alertname = MusterWatchdog']
      receiver: dead-mans-switch
      group_wait: 0s
      group_interval: 1m
      repeat_interval: 1m
    # Users feel the first. During the other two Muster is blind, and silence means nothing.
    - matchers: ['alertname =~ "MusterAvailability|MusterSourceStale|MusterAlertsWithheld"']
      receiver: pager
    - matchers: ['severity = critical']
      receiver: pager

inhibit_rules:
  # A group that is short of instances has paged, and its summary names the cause. A crash loop adds
  # nothing to that, unless an override has made it critical.
  # It outlasts the outage by some minutes, so it still leaves a ticket.
  - source_matchers: ['alertname = MusterAvailability']
    target_matchers: ['alertname = MusterCrashLoop', 'severity != critical']
    equal: [cluster, namespace, job, group]
  # A dead node explains whatever else is wrong on it.
  - source_matchers: ['alertname = MusterNodeDown']
    target_matchers: ['alertname =~ "MusterCoverage|MusterDeviceUnhealthy"']
    equal: [cluster, node]
  - source_matchers: ['alertname = MusterSourceStale']
    target_matchers: ['alertname = MusterAlertsWithheld']
    equal: [cluster]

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
