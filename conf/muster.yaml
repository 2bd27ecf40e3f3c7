# Muster's settings, each at its default. Pass a copy with --config; docs/settings.md explains them.
# Every option of the command line can be set here too, and the option wins:
#   input: [events/]
#   output: out
#   alertmanager: [http://127.0.0.1:9093]
#   cluster: production
#   format: auto
#   state: state
#   parallelism: 2
#   flink: {state.backend.type: rocksdb}
#   from: out
#   streams: [job-stats, client-status, sla-violations]   # by default all are written

# replica: a              # names this Muster in its own alerts, where two watch one cluster

retention: 24h            # how long ended tasks, jobs, episodes and decisions are kept
reservation: 10m          # how long an allowed disruption holds budget if it is never seen to finish
deviceSampleLife: 10m     # how long a device keeps the figures of its last sample
history: 7d               # how long an output folder keeps replaced versions of rows, compressed
# journal: true           # keep what was read for as long, for backtest; the default of a live run into a folder
keep: forever             # how long it keeps runs, past violations, SLA figures and rejects
delivery: at-least-once   # or exactly-once, which shows Kafka output only at each checkpoint
queueOrder: lowest-first  # or highest-first, for Armada before August 2023

nomad:                    # also url (one, or a list of all servers), region, tokenFile, caCert, clientCert, clientKey
  relist: 5m
  deviceStatsInterval: 30s
  checkInterval: 10s      # how often an allocation's service checks are read, at most
  checkRate: 200          # the most calls a second for Nomad's own checks; 0 not to poll them

consul: {}                # url, for the checks that run in Consul; also tokenFile, caCert, clientCert, clientKey

kafka: {}                 # properties, and propertiesFile for those that hold secrets

alerts:                   # also pageUrl, username, passwordFile, tokenFile, caCert
  renew: 1m
  lease: 15m
  replay: false           # whether a replay sends its violations

rules:                    # each also takes enabled (true), severity (warning), for (0s) and clearAfter (30s)
  availability:
    severity: critical
    for: 1m
    maxUnavailable: 25%
    grace: 5m
    updateGrace: 10m
    outageGrace: 2m
    minUptime: 0s
    objective: 99.9%
    readiness: auto
  system-outage: {severity: critical, for: 1m}   # also maxUnavailable: how many nodes may lack a system job
  required: {severity: critical, for: 1m}        # only for jobs that an override enables it for, or whose meta has muster_required
  source-stale: {severity: critical, for: 90s, silence: 1h}   # silence: for a Kafka sender without heartbeats
  source-at-risk: {for: 5m}
  coverage: {for: 2m}
  crash-loop: {restarts: 3, within: 10m, retries: 9}
  pending: {for: 10m}
  batch-failed: {for: 10s}
  node-down: {for: 1m, flaps: 3, within: 15m, shutdownGrace: 1h}
  node-unhealthy: {for: 5m}
  device-unhealthy: {for: 1m}
  checks-unknown: {for: 10m}
  degraded: {for: 30m}
  rollout: {within: 1h}
  overdue: {for: 10m}     # also within: how long a periodic job may go without a success

meta:                     # the keys of a job's meta that its violations and alerts carry
  labels: []
  annotations: []

overrides: []             # the first match wins, key by key over `rules`; `*` is a wildcard
# - match: {namespace: shop, job: "web-*", group: api, meta: {tier: gold}}
#   rules: {availability: {maxUnavailable: 1}, degraded: {severity: critical}}
#   labels: {team: web}
