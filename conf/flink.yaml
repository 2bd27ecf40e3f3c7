# Flink settings for a cluster that runs Muster. Add them to $FLINK_HOME/conf/config.yaml on every
# machine, and on the one that submits the job. docs/operations.md has the steps.

# Every machine must see these folders: use a shared mount, or s3://, gs:// or hdfs://.
# Flink writes them under its own umask, so create them with mode 700 to keep other users out.
execution.checkpointing.dir: file:///var/lib/muster/checkpoints
execution.checkpointing.savepoint-dir: file:///var/lib/muster/savepoints

# Kafka output says how fresh it is once per checkpoint, and drain-check waits for that.
execution.checkpointing.interval: 5s
execution.checkpointing.timeout: 2min
# A restart gains nothing when the storage is away for a moment.
execution.checkpointing.tolerable-failed-checkpoints: 10
# Lets you resume after a cancelled job or a lost JobManager.
execution.checkpointing.externalized-checkpoint-retention: RETAIN_ON_CANCELLATION
execution.checkpointing.num-retained: 2

# hashmap is faster, but keeps all state on the heap and writes all of it at every checkpoint.
state.backend.type: rocksdb
execution.checkpointing.incremental: true

# Left alone, the JIT compiler inlines the rules into methods so large that it takes minutes over them, and a job that
# has just started runs at half its speed. Warm code is as fast with these limits. Keep the options that you already have.
env.java.opts.taskmanager: -XX:InlineSmallCode=500 -XX:FreqInlineSize=100 -XX:MaxInlineLevel=6

# Never give up, and be back soon: nobody is paged while the job is down.
restart-strategy.type: exponential-delay
restart-strategy.exponential-delay.initial-backoff: 1s
restart-strategy.exponential-delay.max-backoff: 15s

# How long a dead TaskManager can go unnoticed. Flink's default is 50s.
heartbeat.interval: 3s
heartbeat.timeout: 20s

# scripts/upgrade waits this long for a savepoint.
client.timeout: 5min
