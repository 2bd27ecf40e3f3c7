package dev.muster.connector.nomad;

import java.nio.file.Path;

/** Job files for a real Nomad. */
final class Jobs {
    static final String SECRET = "marker-7f3a-secret";

    private Jobs() {}

    /** A service that runs until the file appears, then fails for good. Its environment holds {@link #SECRET}. */
    static String service(String namespace, String name, int count, Path failOn) {
        return """
                job "%s" {
                  namespace = "%s"
                  group "app" {
                    count = %d
                    update {
                      health_check     = "task_states"
                      min_healthy_time = "100ms"
                    }
                    restart { attempts = 0 }
                    reschedule {
                      attempts  = 0
                      unlimited = false
                    }
                    task "main" {
                      driver = "raw_exec"
                      env { PASSWORD = "%s" }
                      config {
                        command = "/bin/sh"
                        args    = ["-c", "until [ -e '%s' ]; do sleep 1; done; exit 3"]
                      }
                      logs { disabled = true }
                    }
                  }
                }
                """.formatted(name, namespace, count, SECRET, failOn);
    }

    static String service(String namespace, String name, int count) {
        return service(namespace, name, count, Path.of("/dev/null/never"));
    }
}
