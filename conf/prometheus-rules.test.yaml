# Run with: promtool test rules conf/prometheus-rules.test.yaml
rule_files:
  - prometheus-rules.yaml

tests:
  - name: a violation alerts while it is open
    interval: 1m
    input_series:
      - series: muster_violation_firing{cluster="east", rule="availability", severity="critical", namespace="shop", job_name="web", group="api", team="web"}
        values: _ 1 1 stale
      - series: muster_violation_firing{cluster="east", rule="node-down", severity="warning", node="5f0c", node_name="rack-1"}
        values: _ _ _ _ 1
    alert_rule_test:
      - {eval_time: 0m, alertname: MusterViolation, exp_alerts: []}
      - eval_time: 1m
        alertname: MusterViolation
        exp_alerts:
          - exp_labels: {cluster: east, rule: availability, severity: critical, namespace: shop, job_name: web, group: api, team: web}
            exp_annotations: {summary: "availability in cluster east, job shop/web, group api"}
      - eval_time: 4m
        alertname: MusterViolation
        exp_alerts:
          - exp_labels: {cluster: east, rule: node-down, severity: warning, node: 5f0c, node_name: rack-1}
            exp_annotations: {summary: "node-down in cluster east, node rack-1"}

  - name: stale data alerts, but not a short gap
    interval: 1m
    input_series:
      - {series: 'muster_source_live{cluster="east"}', values: 1 0 1 0 0 0}
    alert_rule_test:
      - {eval_time: 4m, alertname: MusterDataStale, exp_alerts: []}
      - {eval_time: 5m, alertname: MusterMetricsMissing, exp_alerts: []}
      - eval_time: 5m
        alertname: MusterDataStale
        exp_alerts:
          - exp_labels: {cluster: east, severity: critical}
            exp_annotations: {summary: Muster has no current data of cluster east}

  - name: one cluster's server goes away, and another's only moves
    interval: 1m
    input_series:
      - {series: 'muster_source_live{cluster="east"}', values: 1 1 stale}
      - {series: 'muster_source_live{cluster="west", instance="old"}', values: 1 1 stale}
      - {series: 'muster_source_live{cluster="west", instance="new"}', values: _ _ 1+0x3}
    alert_rule_test:
      - {eval_time: 3m, alertname: MusterMetricsMissing, exp_alerts: []}
      - eval_time: 4m
        alertname: MusterMetricsMissing
        exp_alerts:
          - exp_labels: {cluster: east, severity: critical}
            exp_annotations: {summary: Prometheus gets no Muster metrics of cluster east}

  - name: no server was ever scraped
    interval: 1m
    alert_rule_test:
      - eval_time: 2m
        alertname: MusterMetricsMissing
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: Prometheus gets no Muster metrics}

  - name: the first out-of-memory kill alerts for 15 minutes
    interval: 1m
    input_series:
      - {series: 'muster_group_oom_kills_total{namespace="shop", job_name="web", group="api"}', values: 0 0 1+0x20}
    alert_rule_test:
      - {eval_time: 1m, alertname: MusterOutOfMemory, exp_alerts: []}
      - eval_time: 2m
        alertname: MusterOutOfMemory
        exp_alerts:
          - exp_labels: {namespace: shop, job_name: web, group: api, severity: warning}
            exp_annotations: {summary: A task of shop/web (api) ran out of memory}
      - {eval_time: 18m, alertname: MusterOutOfMemory, exp_alerts: []}

  - name: minutes over budget alert, and seconds do not
    interval: 1m
    input_series:
      - {series: 'muster_group_over_budget_seconds_total{namespace="shop", job_name="web", group="api"}', values: 0+0x60 60+60x4 300+0x10}
      - {series: 'muster_group_over_budget_seconds_total{namespace="shop", job_name="cart", group="api"}', values: 0+0x60 20+0x15}
    alert_rule_test:
      - eval_time: 64m
        alertname: MusterErrorBudgetBurn
        exp_alerts:
          - exp_labels: {namespace: shop, job_name: web, group: api, severity: warning}
            exp_annotations: {summary: shop/web (api) is using up its error budget}
      - {eval_time: 72m, alertname: MusterErrorBudgetBurn, exp_alerts: []}
