package dev.muster.testing;

import java.nio.file.Path;
import java.util.StringJoiner;

/** Writes the file of a Nomad job that has one group with one shell task. */
public final class NomadJob {
    /** In the environment of every {@link #app}, and never to be seen in Muster's output. */
    public static final String SECRET = "marker-7f3a-secret";

    private final String name;
    private final String type;
    private final StringJoiner ofJob = new StringJoiner("\n");
    private final StringJoiner ofGroup = new StringJoiner("\n");
    private final StringJoiner variables = new StringJoiner("\n");
    private String group = "main";
    private String script = "exec sleep 86400";

    private NomadJob(String name, String type) {
        this.name = name;
        this.type = type;
    }

    /** A job whose task runs until it is stopped. */
    public static NomadJob of(String name, String type) {
        return new NomadJob(name, type);
    }

    public static NomadJob service(String name, int count) {
        return of(name, "service").inGroup("count = " + count);
    }

    /** A service that is healthy at once, is neither restarted nor rescheduled, and holds a {@link #SECRET}. */
    public static NomadJob app(String namespace, String name, int count) {
        return service(name, count)
                .group("app")
                .inJob("namespace = \"" + namespace + "\"")
                .healthyAfter("100ms")
                .restarts(0, "15s")
                .inGroup("reschedule {\n attempts = 0\n unlimited = false\n}")
                .variable("PASSWORD", SECRET);
    }

    /** Makes the task fail once this file exists. */
    public NomadJob failingOn(Path file) {
        return running("until [ -e '" + file + "' ]; do sleep 1; done; exit 3");
    }

    public NomadJob group(String groupName) {
        group = groupName;
        return this;
    }

    public NomadJob running(String shellScript) {
        script = shellScript;
        return this;
    }

    public NomadJob variable(String variable, String value) {
        variables.add(variable + " = \"" + value + "\"");
        return this;
    }

    /** Makes an allocation healthy once it has run this long. */
    public NomadJob healthyAfter(String time) {
        return updating(1, time);
    }

    public NomadJob updating(int atOnce, String healthyAfter) {
        return inGroup("""
                update {
                  max_parallel     = %d
                  health_check     = "task_states"
                  min_healthy_time = "%s"
                }
                """.formatted(atOnce, healthyAfter));
    }

    public NomadJob restarts(int attemptsAnHour, String delay) {
        return inGroup("""
                restart {
                  attempts = %d
                  delay    = "%s"
                  interval = "1h"
                }
                """.formatted(attemptsAnHour, delay));
    }

    public NomadJob inJob(String hcl) {
        ofJob.add(hcl);
        return this;
    }

    public NomadJob inGroup(String hcl) {
        ofGroup.add(hcl);
        return this;
    }

    public String hcl() {
        return """
                job "%s" {
                  type = "%s"
                  %s
                  group "%s" {
                    %s
                    task "main" {
                      driver = "raw_exec"
                      config {
                        command = "/bin/sh"
                        args    = ["-c", "%s"]
                      }
                      env {
                        %s
                      }
                      logs { disabled = true }
                    }
                  }
                }
                """.formatted(name, type, ofJob, group, ofGroup, script, variables);
    }
}
