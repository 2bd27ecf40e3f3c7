package dev.muster.scheduler.nomad;

import dev.muster.input.Decoded;
import dev.muster.input.Fields;
import dev.muster.input.Projection;
import dev.muster.state.cluster.JobId;
import dev.muster.state.nomad.Deployment;
import dev.muster.state.nomad.Evaluation;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** One line of Nomad's event stream: the changes of one Raft write. */
public record Frame(long index, List<NodeSpec> nodes, List<JobChanges> jobs) {
    private static final Projection EVENT = Projection.of("Topic", "Type")
            .with(
                    "Payload",
                    Projection.of("Deleted")
                            .with("Job", JobSpec.PROJECTION)
                            .with("Allocation", Allocation.PROJECTION)
                            .with("Deployment", DeploymentReader.PROJECTION)
                            .with("Evaluation", EvaluationReader.PROJECTION)
                            .with("Node", NodeSpec.PROJECTION));
    static final Projection PROJECTION =
            Projection.of("Index").with("Events", EVENT).and(EVENT);

    /** Parses as much of a line as {@link #read} needs. */
    public static Fields parse(byte[] line) {
        return Fields.parse(line, PROJECTION);
    }

    /** Whether the line is the empty object that Nomad sends to keep a connection open. It has no time. */
    public static boolean isHeartbeat(Fields line) {
        return line.json().isObject() && line.json().isEmpty();
    }

    /** Forwarders write each event of a frame on a line of its own. */
    static boolean isSingleEvent(Fields line) {
        return line.json().has("Topic") && line.json().has("Payload");
    }

    /**
     * Reads a frame. Its timestamps, and the rejection of any single event, go to {@code out}.
     *
     * @param offset what to add to the index to get the version
     */
    public static Frame read(Fields line, long offset, Decoded out) {
        long index = line.get("Index").whole();
        Reader reader = new Reader(index, offset + index, out);
        for (Fields event :
                isSingleEvent(line) ? List.of(line) : line.get("Events").items()) {
            out.attempt(() -> reader.read(event));
        }
        List<JobChanges> jobs = new ArrayList<>(reader.jobs.size());
        reader.jobs.values().forEach(draft -> jobs.add(draft.changes()));
        return new Frame(index, reader.nodes, jobs);
    }

    private static final class Reader {
        private final long index;
        private final long version;
        private final Decoded out;
        private final List<NodeSpec> nodes = new ArrayList<>();
        private final Map<JobId, JobChanges.Draft> jobs = new LinkedHashMap<>();

        Reader(long index, long version, Decoded out) {
            this.index = index;
            this.version = version;
            this.out = out;
        }

        /** An event's type names the write and not the object, so only the topic says what the payload is. */
        void read(Fields event) {
            Fields type = event.get("Type");
            switch (event.get("Topic").text().strip().toLowerCase(Locale.ROOT)) {
                case "job" -> job(type, event.get("Payload"));
                case "allocation" -> allocation(event.get("Payload").get("Allocation"));
                case "deployment" -> deployment(event.get("Payload").get("Deployment"));
                case "evaluation" -> evaluation(event.get("Payload").get("Evaluation"));
                case "node" -> node(type, event.get("Payload").get("Node"));
                default -> {}
            }
        }

        private void job(Fields type, Fields payload) {
            Fields job = payload.get("Job");
            JobId id = Values.jobId(job, "ID");
            // Before 1.11.3 there is no Deleted flag. A purged job is sent unchanged, so its index is below the
            // frame's.
            boolean deregistered = type.is("JobDeregistered") || type.is("JobBatchDeregistered");
            if (payload.get("Deleted").bool(false)
                    || (deregistered && job.get("ModifyIndex").whole() < index)) {
                draft(id).remove(version);
            } else {
                JobSpec spec = JobSpec.read(job, out);
                draft(id).job(spec, version);
                out.saw(spec.submitted());
            }
        }

        private void allocation(Fields fields) {
            JobId id = Values.jobId(fields, "JobID");
            Allocation allocation = Allocation.read(fields, version);
            out.saw(allocation.modified());
            draft(id).add(allocation);
        }

        private void deployment(Fields fields) {
            Deployment deployment = DeploymentReader.read(fields, version);
            draft(Values.jobId(fields, "JobID")).add(deployment);
        }

        private void evaluation(Fields fields) {
            if (EvaluationReader.matters(fields)) {
                Evaluation evaluation = EvaluationReader.read(fields, version);
                draft(Values.jobId(fields, "JobID")).add(evaluation);
            }
        }

        private void node(Fields type, Fields fields) {
            NodeSpec spec = NodeSpec.read(fields, version);
            nodes.add(type.is("NodeDeregistration") ? spec.removed() : spec);
            Instant updated = spec.node().stamp().time();
            out.saw(updated.equals(Instant.EPOCH) ? null : updated);
        }

        private JobChanges.Draft draft(JobId id) {
            return jobs.computeIfAbsent(id, JobChanges.Draft::new);
        }
    }
}
