# The reference of Muster's settings. Every key is here, and docs/settings.md explains the syntax.
# A key that is set shows its default, so your own file needs only what you change. Pass that file with --config.
# A key that is commented out shows an example, and its comment says what happens without it.

# ---- What a run reads and writes. These keys are also options of `muster run`, and the option wins.

#cluster: production                      # the name in every record and alert; "default" if unset. It cannot change once there is state
#input: [events/]                         # files and folders to replay, or kafka://HOST:PORT/TOPIC
format: auto                              # or muster, nomad, aurora, armada or peloton, to read every line as that format
#output: out                              # a folder, or kafka://HOST:PORT/PREFIX; standard output if unset
#state: state                             # the folder for checkpoints; if unset, a restart forgets everything
#alertmanager: [http://127.0.0.1:9093]    # every member of the Alertmanager cluster; if unset, no alert is sent
#parallelism: 2                           # from 1 to 720; 1 in a local run if unset
#flink: {state.backend.type: rocksdb}     # Flink's own options, like -D

# ---- Nomad (docs/nomad.md). Token and certificate files can be replaced while Muster runs.

nomad:
  #url: [https://nomad-1:4646, https://nomad-2:4646]  # every server, like --nomad. NOMAD_ADDR is not read
  #region: eu                             # if unset, NOMAD_REGION, or else the region of the agent that answers
  #tokenFile: /etc/muster/nomad-token     # if unset, NOMAD_TOKEN
  #caCert: /etc/muster/ca.pem             # PEM certificates to trust; if unset, NOMAD_CACERT, else the folder NOMAD_CAPATH, else Java's trust store
  #clientCert: /etc/muster/cli.pem        # PEM, for mutual TLS; if unset, NOMAD_CLIENT_CERT
  #clientKey: /etc/muster/cli-key.pem     # its key, without a password; if unset, NOMAD_CLIENT_KEY
  relist: 5m                              # the pause between full listings of the cluster, which correct what the event stream missed
  deviceStatsInterval: 30s                # how often each node that has devices is asked for their measurements
  checkInterval: 10s                      # the shortest time between two readings of an allocation's service checks, Consul's too
  checkRate: 200                          # the most calls a second for Nomad's own checks, up to 1000; 0 turns that polling off

consul:
  #url: http://127.0.0.1:8500             # any Consul agent; if unset, checks in Consul are not read. CONSUL_HTTP_ADDR is not read
  #tokenFile: /etc/muster/consul-token    # if unset, CONSUL_HTTP_TOKEN
  #caCert: /etc/muster/ca.pem             # if unset, CONSUL_CACERT, else the folder CONSUL_CAPATH, else Java's trust store
  #clientCert: /etc/muster/cli.pem        # if unset, CONSUL_CLIENT_CERT
  #clientKey: /etc/muster/cli-key.pem     # if unset, CONSUL_CLIENT_KEY

# ---- Rules (docs/rules.md). A budget is a count, a percentage or none.
# Every rule takes these keys. Their defaults are in brackets, except where a rule below shows another.
#   enabled [true]       false turns the rule off
#   severity [warning]   the alert's severity label; the shipped routes page on critical
#   for [0s]             how long after its condition turns true the rule fires
#   clearAfter [30s]     how long the condition must stay false before the violation resolves

rules:
  availability:                           # a service lacks more instances than its budget allows
    severity: critical
    for: 1m
    maxUnavailable: 25%                   # the budget of each group; a job's own budget wins
    grace: 5m                             # how long a new instance may take to serve
    updateGrace: 10m                      # how long a rolling update excuses an instance; a longer healthy deadline wins
    outageGrace: 2m                       # how long a rolling update excuses that nothing serves
    minUptime: 0s                         # how long an instance must have served before drains and the disruption gate rely on it
    objective: 99.9%                      # the uptime that sets the error budget in `report`; it changes no alert
    readiness: auto                       # or group, instance or ignore: when a failing readiness check counts (docs/nomad.md)
  system-outage:                          # a system job serves nowhere, or on too few nodes. It takes the graces of availability
    severity: critical
    for: 1m
    #maxUnavailable: 10%                  # how many nodes may lack the job; if unset, it only has to serve somewhere. none turns the rule off
  required:                               # a job that must run was stopped, removed or scaled to 0
    severity: critical
    for: 1m
    #enabled: true                        # usually set in an override; if unset, only jobs that mark themselves as required are watched
  source-stale:                           # Muster cannot see the cluster
    severity: critical
    for: 90s                              # must be above 0s
    silence: 1h                           # how long a Kafka sender without heartbeats may send nothing, or none
  source-at-risk:                         # a Nomad server is lost, the token expires soon, or Kafka has lost messages
    for: 5m
  degraded:                               # a service lacks an instance, even within its budget. It takes the graces of availability
    for: 30m
  coverage:                               # a system job does not serve on a node. It takes updateGrace and readiness from availability
    for: 2m
  crash-loop:                             # an instance keeps crashing
    restarts: 3                           # this many crashes, up to 1000,
    within: 10m                           # within this time
    retries: 9                            # for batch work: this many crashes without a success, however slowly
  rollout:                                # an update failed or hangs
    within: 1h                            # how long an update may take
  pending:                                # batch work has not started. For a job in a queue, an override must set enabled: true
    for: 10m
  batch-failed:                           # batch work has failed
    for: 10s
  overdue:                                # a periodic job missed a launch or a success
    for: 10m
    #within: 26h                          # how long it may go without a success; if unset, two launches
  node-down:                              # a node is down, or keeps going down
    for: 1m
    flaps: 3                              # going down this many times, from 2 to 1000,
    within: 15m                           # within this time
    shutdownGrace: 1h                     # how long a planned shutdown is excused, or none for no end
  node-unhealthy:                         # a node's driver is unhealthy or gone
    for: 5m
  device-unhealthy:                       # a node reports a device as unhealthy
    for: 1m
  checks-unknown:                         # the results of a job's service checks cannot be fetched
    for: 10m

# Other settings for some jobs or nodes (docs/tuning.md). Only the first override that matches applies.
overrides:
  #- match:                               # all that is given must match, and * is a wildcard; {} matches everything
  #    namespace: shop
  #    job: "web-*"
  #    group: api
  #    meta: {tier: gold}                 # keys of the job's meta
  #  rules: {availability: {maxUnavailable: 1}}  # replaces these keys of `rules`
  #  labels: {team: web}                  # added to the violations and their alerts
  #- match: {node: "gpu-*"}               # a node's name or id
  #  rules: {node-down: {severity: critical}}

# ---- Alerts (docs/alerts.md)

meta:
  labels: []                              # keys of a job's meta that become labels of its alerts, such as [team]
  annotations: []                         # keys that become annotations, such as [runbook]

#replica: a                               # this Muster's name, where a pair watches one cluster

alerts:                                   # the files apply to every Alertmanager, and are read again for each request
  renew: 1m                               # how often a firing alert is sent again; at least 1s
  lease: 15m                              # how long Alertmanager keeps an alert that is not sent again; at least twice renew
  replay: false                           # whether a replay of files sends alerts too, to try out routes
  #pageUrl: https://muster.example.com    # where people reach the page; each alert then links to its job or node
  #username: muster                       # for basic authentication, with passwordFile
  #passwordFile: /etc/muster/alertmanager-password
  #tokenFile: /etc/muster/alertmanager-token  # a bearer token, instead of those two
  #caCert: /etc/muster/ca.pem             # PEM certificates to trust; if unset, Java's trust store

# ---- What is kept, and for how long (docs/output.md)

retention: 24h                            # how long ended tasks and jobs, deletions, resolved violations and decisions stay in the state
history: 7d                               # how long an output folder keeps replaced rows and the journal, for `history`, `status --at` and `backtest`
keep: forever                             # or a duration: how long it keeps ended runs, past violations, SLA figures and rejects
#journal: false                           # whether to keep the journal that `backtest` replays; if unset, a live run into a folder does
#streams: [job-stats, sla-violations]     # write only these, besides sources and rejects; all if unset. Every rule still alerts
deviceSampleLife: 10m                     # how long a device shows the measurements of its last sample

# ---- The commands that read the output, such as `status`

#from: out                                # what they read, like --from; unset, they read output
queueOrder: lowest-first                  # the order of priorities in `status --queue`; highest-first for Armada before August 2023

# ---- Kafka and the disruption gate (docs/inputs.md, docs/output.md)

kafka:
  properties: {}                          # for every Kafka client. They win over the file, and secrets are refused here
  #propertiesFile: /etc/muster/kafka.properties  # more of them, secrets too; read by the process that connects

delivery: at-least-once                   # or exactly-once, with which Kafka output shows only at each checkpoint
reservation: 10m                          # how long a disruption that the gate allowed spends budget if it is never seen to finish
