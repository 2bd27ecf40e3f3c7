package dev.muster.bench;

import dev.muster.bench.workload.InputFormat;
import dev.muster.bench.workload.Stories;
import dev.muster.bench.workload.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** The fleet's working day and its replays, which several sections need. Each is made once, when it is first asked for. */
final class Fleets {
    private final Lab lab;
    private final Map<String, Workload> workloads = new HashMap<>();

    /** @param lab one that outlasts the sections */
    Fleets(Lab lab) {
        this.lab = lab;
    }

    /** A smaller cluster's input covers as many hours. A larger one's has as many updates, or it would take gigabytes. */
    Workload workload(int nodes, InputFormat format) throws IOException {
        String name = format + "-" + nodes;
        if (!workloads.containsKey(name)) {
            int usual = lab.options.nodes();
            long updates = (long) lab.options.updates() * Math.min(nodes, usual) / usual;
            workloads.put(
                    name,
                    lab.generate(
                            name, Stories.fleet(nodes), format, format == InputFormat.NOMAD ? updates / 5 : updates));
        }
        return workloads.get(name);
    }

    /** The default settings, with the journal that a live run would keep. */
    Path settings() throws IOException {
        return Files.writeString(lab.file("journal.yaml"), "journal: true\n");
    }

    Folder folder(int nodes) throws IOException {
        return folder(
                Release.current(),
                nodes,
                lab.file("out-" + nodes),
                "--config",
                settings().toString());
    }

    Folder earlierFolder(int nodes) throws IOException {
        return folder(Release.earlier(lab.options.release), nodes, earlierPath(nodes, InputFormat.MUSTER));
    }

    /** A replay that is left here need not be repeated. */
    Path earlierPath(int nodes, InputFormat format) {
        return lab.file("out-" + Release.EARLIER + "-" + format + "-" + nodes);
    }

    private Folder folder(Release release, int nodes, Path path, String... options) throws IOException {
        Workload workload = workload(nodes, InputFormat.MUSTER);
        return Files.exists(path)
                ? new Folder(release, path, workload.truth())
                : Folder.replayed(release, workload, path, options);
    }
}
