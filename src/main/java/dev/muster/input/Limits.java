package dev.muster.input;

import dev.muster.state.cluster.Constraint;
import dev.muster.state.cluster.DeviceGroup;
import dev.muster.state.cluster.Group;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/**
 * What input may hold. The values keep one line within a heap of 512 MiB, and the records that it makes within Kafka's
 * default of 1 MB even if every character needs an escape. {@code docs/inputs.md} and the input schema
 * state them.
 */
public final class Limits {
    /** Nomad sends all the allocations of a plan in one line, at a few kilobytes each. */
    public static final int LINE_BYTES = 64 << 20;

    /** Instances in a group. One disruption decision can list them all, and has to fit in a record. */
    public static final int GROUP_COUNT = 100_000;

    static final int DEPTH = 200;
    static final int VALUES = 1_000_000;
    static final int CHARS_PER_VALUE = 100;
    static final int STRING_CHARS = 4_000_000;
    static final int KEY_BYTES = 4_096;
    static final int NUMBER_CHARS = 1_000;
    static final int NAME_CHARS = 1_024;
    static final int TEXT_CHARS = 65_536;
    static final int ITEMS = 10_000;
    static final int DEVICE_ENTRIES = 500;
    static final int DEVICE_CHARS = 20_000;

    private static final int DEVICES = 1_000;
    private static final int GROUPS = 1_000;
    private static final int GROUP_NAME_CHARS = 100_000;
    private static final int REGEXPS = 100;

    /** The static ports, or ranges of them, of one group, task or node. */
    public static final int PORTS = 256;

    private Limits() {}

    /** The rejection message for a line that is longer than {@link #LINE_BYTES}. */
    public static String lineTooLong() {
        return "the line is longer than " + (LINE_BYTES >> 20) + " MiB";
    }

    /** Reads a job's groups, which all go into one record and are told apart by name. */
    public static List<Group> groups(Fields list, Function<Fields, Group> read) {
        List<Group> groups = list.list(GROUPS, read);
        Set<String> names = new HashSet<>();
        int chars = 0;
        for (Group group : groups) {
            chars += group.name().length();
            if (!names.add(group.name())) {
                throw list.mustBe("a list with distinct names");
            }
        }
        if (chars > GROUP_NAME_CHARS) {
            throw list.mustBe("a list whose names add up to at most " + GROUP_NAME_CHARS + " characters");
        }
        return groups;
    }

    /** Reads a node's device inventory. */
    public static List<DeviceGroup> devices(Fields list, Function<Fields, DeviceGroup> read) {
        List<DeviceGroup> groups = list.list(read);
        checkDevices(
                list,
                groups.stream().mapToInt(group -> group.instances().size()).sum());
        return groups;
    }

    /** Limits the total number of a job's constraints, since each is evaluated against every node. */
    public static void checkConstraints(Fields job, List<Constraint> own, List<Group> groups) {
        List<Constraint> all = new ArrayList<>(own);
        int requirements = 0;
        for (Group group : groups) {
            all.addAll(group.constraints());
            group.requirements().forEach(requirement -> all.addAll(requirement.constraints()));
            requirements += group.requirements().size();
        }
        if (all.size() + requirements > ITEMS) {
            throw job.mustBe("a job with at most " + ITEMS + " constraints");
        }
        all.removeIf(constraint -> !constraint.operator().equals("regexp"));
        if (all.size() > REGEXPS) {
            throw job.mustBe("a job with at most " + REGEXPS + " regular expressions");
        }
    }

    /** Checks the number of a node's devices, each of which is a row. */
    public static void checkDevices(Fields list, int count) {
        if (count > DEVICES) {
            throw list.mustBe("a list with at most " + DEVICES + " devices");
        }
    }
}
