# Muster in application mode under the Flink Kubernetes Operator.
# This manifest has NOT been run on Kubernetes. Replace the image, the bucket and the addresses.
#
# The image is Flink's with the jar added:
#
#   FROM flink:2.2.1-java17
#   COPY target/muster.jar /opt/muster/muster.jar
#
# The token comes from a secret:
#
#   kubectl create secret generic muster --from-file=nomad-token
apiVersion: v1
kind: ConfigMap
metadata:
  name: muster
data:
  muster.yaml: |
    cluster: production
    nomad:
      url: https://nomad.example.com:4646
      tokenFile: /etc/muster-secrets/nomad-token
    output: kafka://kafka.example.com:9092/muster
    alertmanager:
      - http://alertmanager.example.com:9093
---
apiVersion: flink.apache.org/v1beta1
kind: FlinkDeployment
metadata:
  name: muster
spec:
  image: registry.example.com/muster:0.3.0
  flinkVersion: v2_2
  serviceAccount: flink
  flinkConfiguration:
    # conf/flink.yaml gives the reasons for these.
    execution.checkpointing.dir: s3://example-bucket/muster/checkpoints
    execution.checkpointing.savepoint-dir: s3://example-bucket/muster/savepoints
    execution.checkpointing.interval: 5s
    execution.checkpointing.timeout: 2min
    execution.checkpointing.tolerable-failed-checkpoints: "10"
    execution.checkpointing.externalized-checkpoint-retention: RETAIN_ON_CANCELLATION
    execution.checkpointing.num-retained: "2"
    execution.checkpointing.incremental: "true"
    state.backend.type: rocksdb
    env.java.opts.taskmanager: -XX:InlineSmallCode=500 -XX:FreqInlineSize=100 -XX:MaxInlineLevel=6
    restart-strategy.type: exponential-delay
    restart-strategy.exponential-delay.initial-backoff: 1s
    restart-strategy.exponential-delay.max-backoff: 15s
    heartbeat.interval: 3s
    heartbeat.timeout: 20s
    # A new JobManager finds the newest checkpoint through these.
    high-availability.type: kubernetes
    high-availability.storageDir: s3://example-bucket/muster/ha
    taskmanager.numberOfTaskSlots: "2"
  podTemplate:
    spec:
      containers:
        - name: flink-main-container
          env:
            # The version in this name must be the image's.
            - name: ENABLE_BUILT_IN_PLUGINS
              value: flink-s3-fs-presto-2.2.1.jar
          volumeMounts:
            - {name: settings, mountPath: /etc/muster, readOnly: true}
            - {name: secrets, mountPath: /etc/muster-secrets, readOnly: true}
      volumes:
        - name: settings
          configMap: {name: muster}
        - name: secrets
          secret: {secretName: muster}
  jobManager:
    resource: {cpu: 0.5, memory: 1600m}
  taskManager:
    resource: {cpu: 2, memory: 4096m}
  job:
    jarURI: local:///opt/muster/muster.jar
    entryClass: dev.muster.cli.ClusterMain
    args: [--config, /etc/muster/muster.yaml]
    parallelism: 2
    upgradeMode: savepoint
  # Settings are read when the job starts. Raise this after changing the ConfigMap.
  restartNonce: 1
