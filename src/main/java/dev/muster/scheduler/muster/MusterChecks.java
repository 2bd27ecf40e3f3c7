package dev.muster.scheduler.muster;

import static java.util.Objects.requireNonNullElse;

import dev.muster.input.Decoded;
import dev.muster.input.Fields;
import dev.muster.state.cluster.Check;
import dev.muster.state.cluster.Checks;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a task's service checks. */
final class MusterChecks {
    private MusterChecks() {}

    /** A word that this version does not know leaves the results unknown, and the rest of the update stands. */
    static @Nullable Checks read(Fields line, Decoded out) {
        Fields knowledge = line.get("checkResults");
        List<Check> results = new ArrayList<>();
        Checks.Knowledge known = knowledge.present()
                ? requireNonNullElse(knowledge.oneOfOrNull(Checks.Knowledge.class, out), Checks.Knowledge.UNKNOWN)
                : Checks.Knowledge.CURRENT;
        for (Fields check : line.get("checks").list(item -> item)) {
            Check.Status status = check.get("status").oneOfOrNull(Check.Status.class, out);
            if (status == null) {
                known = Checks.Knowledge.UNKNOWN;
            } else {
                results.add(
                        new Check(check.get("name").id(), check.get("readiness").bool(false), status));
            }
        }
        return results.isEmpty() && known == Checks.Knowledge.CURRENT ? null : new Checks(known, results);
    }
}
