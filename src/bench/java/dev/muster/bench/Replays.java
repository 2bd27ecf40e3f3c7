package dev.muster.bench;

import dev.muster.bench.workload.InputFormat;
import dev.muster.bench.workload.Workload;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.flink.util.FileUtils;

/** What {@code muster run} takes for a file, from a new JVM and with its defaults, against the earlier release. */
final class Replays {
    private static final Target TARGET = Target.atLeast(2);

    private Replays() {}

    static Table measure(Lab lab, Fleets fleets) throws IOException {
        Release current = Release.current();
        Release earlier = Release.earlier(lab.options.release);
        Table table = new Table(
                "A replay from the command line: seconds, median (least-greatest)",
                "Input",
                "Wall",
                "CPU",
                Release.EARLIER + ", wall",
                Release.EARLIER + ", CPU",
                "Less CPU by");
        int nodes = lab.options.nodes();
        for (InputFormat format : lab.options.formats()) {
            Workload workload = fleets.workload(nodes, format);
            List<Timings> timings = Timings.inTurns(
                    lab.options.runs(),
                    List.of(
                            () -> replay(current, workload, lab.output()),
                            () -> replay(earlier, workload, fleets.earlierPath(nodes, format))));
            Timings now = timings.get(0);
            Timings before = timings.get(1);
            table.add(
                    format.toString(),
                    now.wall().summary("%.1f"),
                    now.cpu().summary("%.1f"),
                    before.wall().summary("%.1f"),
                    before.cpu().summary("%.1f"),
                    TARGET.judge(before.cpu().median() / now.cpu().median()));
        }
        return table;
    }

    private static Call replay(Release release, Workload workload, Path output) {
        FileUtils.deleteDirectoryQuietly(output.toFile());
        return release.replay(workload, output);
    }
}
