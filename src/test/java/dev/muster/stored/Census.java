package dev.muster.stored;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.DataInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.api.common.typeutils.base.StringSerializer;
import org.apache.flink.runtime.checkpoint.Checkpoints;
import org.apache.flink.runtime.checkpoint.OperatorState;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.runtime.state.KeyedStateHandle;
import org.apache.flink.runtime.state.OperatorStateHandle;
import org.apache.flink.runtime.state.StateSerializerProvider;
import org.apache.flink.runtime.state.metainfo.StateMetaInfoSnapshot;
import org.apache.flink.runtime.state.restore.FullSnapshotRestoreOperation;
import org.apache.flink.runtime.state.restore.KeyGroup;
import org.apache.flink.runtime.state.restore.KeyGroupEntry;
import org.apache.flink.runtime.state.restore.SavepointRestoreResult;
import org.apache.flink.runtime.state.restore.ThrowingIterator;

/**
 * The states in some savepoints, each named {@code UID/NAME}. A savepoint lists every state that its job registered.
 *
 * @param filled those of them that have an entry
 */
record Census(Set<String> registered, Set<String> filled) {
    /** Every keyed operator registers both kinds of timer, whether it uses them or not. */
    private static final String TIMERS = "_timer_state/";

    /** After a restore, a sink's writer looks for the state of an older Flink under its committer's name for it. */
    private static final String COMMITTABLES = "streaming_committer_raw_states";

    /**
     * One class registers these for every stage, and other stages fill them. These stages have no use for them, except that
     * {@code by-system-job} happened to have no event waiting in any savepoint.
     */
    private static final Pattern UNFILLED =
            Pattern.compile("(sla|schedules)/(rows|row-agenda|row-agenda-size)|by-system-job/event-pages");

    /** Added since the latest release. Its successor's savepoints must fill them, and leave this empty. */
    private static final Set<String> UNRELEASED = Set.of();

    /** The states that a migration moves, by their stored names. */
    private static final Map<String, String> MOVED = Map.of(
            "/inbox",
            "/event-pages",
            "/inbox-pages",
            "/event-pages",
            "sla/sla-tallies",
            "sla/sla-groups",
            "by-job/tally",
            "by-job/job-tally",
            "by-job/instances",
            "by-job/job-instances");

    /** The states that a migration empties, besides those. Flink keeps their names in all later savepoints. */
    private static final Pattern EMPTIED = Pattern.compile(
            "coverage/(jobs|presences|cells|agenda|agenda-size|waiting-presences)|intake/draining-nodes|clock-kafka:.*/progress");

    private Census() {
        this(new TreeSet<>(), new TreeSet<>());
    }

    static Census of(Path savepoint) throws Exception {
        Census census = new Census();
        census.add(savepoint);
        return census;
    }

    /** Of the stored savepoints of all releases, unpacked under {@code scratch}. */
    static Census ofAllReleases(Path scratch) throws Exception {
        Census census = new Census();
        try (Stream<Path> files = Files.walk(Fixture.RELEASES)) {
            for (Path archive :
                    files.filter(file -> file.toString().endsWith(".zip")).toList()) {
                census.add(Fixture.unpack(archive, Files.createTempDirectory(scratch, "census"))
                        .savepoint());
            }
        }
        return census;
    }

    /** Flink does not object to a state that was renamed within its operator: it starts empty. This does. */
    void assertAllFilledIn(Census stored) {
        assertThat(registered).isNotEmpty();
        Set<String> storedUnderTodaysNames =
                stored.filled.stream().map(Census::todaysName).collect(Collectors.toSet());
        assertThat(stored.filled).noneMatch(UNRELEASED::contains);
        assertThat(filled)
                .filteredOn(Census::isFormer)
                .as("what the migrations have left behind")
                .isEmpty();
        assertThat(registered)
                .filteredOn(state -> !isFormer(state)
                        && !storedUnderTodaysNames.contains(state)
                        && !UNRELEASED.contains(state)
                        && !UNFILLED.matcher(state).matches())
                .as("the states that the job registers and that no stored savepoint fills")
                .isEmpty();
    }

    private static boolean isFormer(String state) {
        return !todaysName(state).equals(state) || EMPTIED.matcher(state).matches();
    }

    private static String todaysName(String state) {
        return MOVED.keySet().stream()
                .filter(state::endsWith)
                .findAny()
                .map(former -> state.replace(former, MOVED.get(former)))
                .orElse(state);
    }

    static Collection<OperatorState> operators(Path savepoint) throws IOException {
        try (DataInputStream in = new DataInputStream(Files.newInputStream(savepoint.resolve("_metadata")))) {
            return Checkpoints.loadCheckpointMetadata(in, Census.class.getClassLoader(), savepoint.toString())
                    .getOperatorStates();
        }
    }

    private void add(Path savepoint) throws Exception {
        for (OperatorState operator : operators(savepoint)) {
            for (OperatorSubtaskState subtask : operator.getStates()) {
                add(operator.getOperatorUid().orElse(operator.getOperatorID().toString()), subtask);
            }
        }
    }

    private void add(String uid, OperatorSubtaskState subtask) throws Exception {
        for (OperatorStateHandle handle : subtask.getManagedOperatorState()) {
            handle.getStateNameToPartitionOffsets()
                    .forEach((name, state) -> note(uid, name, state.getOffsets().length > 0));
        }
        for (KeyedStateHandle handle : subtask.getManagedKeyedState()) {
            try (ThrowingIterator<SavepointRestoreResult> parts = new FullSnapshotRestoreOperation<>(
                            handle.getKeyGroupRange(),
                            getClass().getClassLoader(),
                            List.of(handle),
                            StateSerializerProvider.fromNewRegisteredSerializer(StringSerializer.INSTANCE))
                    .restore()) {
                while (parts.hasNext()) {
                    addKeyed(uid, parts.next());
                }
            }
        }
    }

    private void addKeyed(String uid, SavepointRestoreResult part) throws Exception {
        List<StateMetaInfoSnapshot> states = part.getStateMetaInfoSnapshots();
        states.forEach(state -> note(uid, state.getName(), false));
        try (ThrowingIterator<KeyGroup> groups = part.getRestoredKeyGroups()) {
            while (groups.hasNext()) {
                try (ThrowingIterator<KeyGroupEntry> entries = groups.next().getKeyGroupEntries()) {
                    while (entries.hasNext()) {
                        note(uid, states.get(entries.next().getKvStateId()).getName(), true);
                    }
                }
            }
        }
    }

    private void note(String uid, String name, boolean hasEntry) {
        if (!name.startsWith(TIMERS) && (hasEntry || !name.equals(COMMITTABLES))) {
            registered.add(uid + "/" + name);
            if (hasEntry) {
                filled.add(uid + "/" + name);
            }
        }
    }
}
