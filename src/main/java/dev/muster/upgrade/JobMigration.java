package dev.muster.upgrade;

import dev.muster.input.update.Update;
import dev.muster.rules.InstanceAvailability;
import dev.muster.rules.KeyedLogic;
import dev.muster.rules.RuleContext;
import dev.muster.rules.job.JobLogic;
import dev.muster.rules.job.JobTables;
import dev.muster.runtime.MiniBatchOperator.LogicFactory;
import dev.muster.runtime.StageMigration;
import dev.muster.serial.CompactType;
import dev.muster.serial.RawValue;
import dev.muster.state.cluster.Budget;
import dev.muster.state.cluster.Group;
import dev.muster.state.cluster.Job;
import dev.muster.state.cluster.Task;
import dev.muster.state.job.Instance;
import dev.muster.state.job.JobTally;
import dev.muster.state.job.TaskRecord;
import dev.muster.state.job.TaskRecordBuilder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.apache.flink.api.common.serialization.SerializerConfigImpl;
import org.apache.flink.api.common.state.KeyedStateStore;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.runtime.state.KeyedStateBackend;
import org.jspecify.annotations.Nullable;

/**
 * Migrates {@code by-job} lazily, when a key is first loaded. The tallies and instances of releases 0.1.0 and 0.2.0
 * have fields that were since removed, so they are read as {@link RawValue}s and written under new state names.
 * Clearing the old tally marks a key as migrated, so a checkpoint may hold both kinds of keys.
 */
public final class JobMigration implements StageMigration<Update> {
    private static final long serialVersionUID = 1L;
    private static final String TALLY = "tally";
    private static final Pattern UUID = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    @Override
    public LogicFactory<Update> restore(
            KeyedStateBackend<String> backend, KeyedStateStore store, LogicFactory<Update> logic) {
        FormerState former = new FormerState(backend, store);
        if (former.keysIn(TALLY).isEmpty()) {
            return logic;
        }
        FormerJobs jobs = new FormerJobs(former);
        return (state, policy) -> jobs.load((JobLogic) logic.create(state, policy));
    }

    private static final class FormerJobs {
        private final FormerState former;
        private final ValueState<RawValue> tallies;
        private final MapState<String, RawValue> instances;
        private final Function<RawValue, JobTally> readTally = RawValue.reader(JobTally.class);
        private final Function<RawValue, Instance> readInstance = RawValue.reader(Instance.class);
        private final Function<RawValue, FirstReleaseJob.TallyFields> readTallyFields =
                RawValue.reader(FirstReleaseJob.TallyFields.class);
        private final Function<RawValue, FirstReleaseJob.InstanceFields> readInstanceFields =
                RawValue.reader(FirstReleaseJob.InstanceFields.class);

        FormerJobs(FormerState former) {
            this.former = former;
            this.tallies = former.store().getState(new ValueStateDescriptor<>(TALLY, RawValue.serializer()));
            this.instances = former.store()
                    .getMapState(new MapStateDescriptor<>(
                            "instances",
                            CompactType.of(String.class).createSerializer(new SerializerConfigImpl()),
                            RawValue.serializer()));
        }

        KeyedLogic<Update> load(JobLogic logic) {
            RawValue stored = storedTally();
            if (stored == null) {
                return logic;
            }
            JobTally tally = readTally.apply(stored);
            FirstReleaseJob.TallyFields fields = readTallyFields.apply(stored);
            // Release 0.2.0 also migrated lazily, so its snapshots can still hold jobs in the format of 0.1.0.
            if (fields.format() == 2) {
                former.edit(state -> move(JobTables.in(state), tally, readInstance));
                return logic;
            }
            Consumer<RuleContext> migration = context -> {
                former.edit(state -> {
                    JobTables tables = JobTables.in(state);
                    FirstReleaseJob job = new FirstReleaseJob(tables, tally, fields, context);
                    job.migrateTally();
                    move(tables, tally, raw -> job.migrate(readInstance.apply(raw), readInstanceFields.apply(raw)));
                    job.announce();
                });
                logic.recount(context);
            };
            return new MigratingLogic<>(logic, migration) {
                @Override
                public long due() {
                    return pending() ? tally.due : super.due();
                }
            };
        }

        private @Nullable RawValue storedTally() {
            try {
                return tallies.value();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        private void move(JobTables tables, JobTally tally, Function<RawValue, Instance> convert) throws Exception {
            tables.tally().set(tally);
            Job job = tables.job().get();
            if (job != null) {
                tables.job().set(withoutPelotonsDefault(NomadNotes.upgraded(job)));
            }
            for (Map.Entry<String, RawValue> instance : instances.entries()) {
                tables.instances().set(instance.getKey(), convert.apply(instance.getValue()));
            }
            tables.tasks().all().forEach((id, record) -> {
                TaskRecord upgraded = upgraded(record);
                if (!upgraded.equals(record)) {
                    tables.tasks().set(id, upgraded);
                }
            });
            tallies.clear();
            instances.clear();
        }
    }

    /**
     * Both releases gave a Peloton job without an SLA the budget {@code none}. A job does not say which format it came
     * from, but only Peloton's have a UUID and one group without resources.
     */
    static Job withoutPelotonsDefault(Job job) {
        Group group = job.groups().size() == 1 ? job.group(Group.DEFAULT) : null;
        if (group == null
                || !Budget.NONE.equals(group.budget())
                || group.resources() != null
                || job.nomadNote() != null
                || !UUID.matcher(job.id().job()).matches()) {
            return job;
        }
        return job.edit()
                .groups(List.of(new Group(group.name(), group.count(), null, group.constraints())))
                .gateUnlimited(true)
                .build();
    }

    private static TaskRecord upgraded(TaskRecord record) {
        Task task = NomadNotes.upgraded(record.task());
        TaskRecordBuilder next = TaskRecordBuilder.builder(record).task(task);
        if (record.servingSince() == null && InstanceAvailability.serving(task)) {
            // Release 0.1.0 stored only a task's first start, which says nothing of its uptime once it has restarted.
            next.servingSince(
                    record.started() != null && task.restarts() == 0
                            ? record.started()
                            : task.stamp().time());
        }
        return next.build();
    }
}
