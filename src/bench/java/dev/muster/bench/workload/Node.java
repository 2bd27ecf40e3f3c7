package dev.muster.bench.workload;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/** A simulated machine. */
final class Node implements Thing {
    final int number;
    final String id;
    final String name;
    final String datacenter;

    /** One node in four is at the edge, and some system jobs run only there. */
    final boolean edge;

    final Set<Task> activeTasks = new LinkedHashSet<>();
    boolean down;
    boolean eligible = true;
    boolean draining;
    long changedAt;
    long modifyIndex;

    Node(int number, String id) {
        this.number = number;
        this.id = id;
        this.datacenter = "eu-west-" + (1 + number % 3);
        this.name = "worker-" + datacenter + "-" + (10_000 + number);
        this.edge = number % 4 == 0;
    }

    boolean takesWork() {
        return !down && eligible;
    }

    String status() {
        return down ? "down" : "ready";
    }

    /** What a Nomad client finds out about its machine. */
    Map<String, String> attributes() {
        String address = "10.40." + number / 250 + "." + (1 + number % 250);
        Map<String, String> attributes = new LinkedHashMap<>();
        attributes.put("cpu.arch", "amd64");
        attributes.put("cpu.frequency", "2445");
        attributes.put("cpu.modelname", "Example CPU");
        attributes.put("cpu.numcores", edge ? "16" : "64");
        attributes.put("cpu.reservablecores", edge ? "16" : "64");
        attributes.put("cpu.totalcompute", edge ? "39120" : "156480");
        attributes.put("cpu.usablecompute", edge ? "39120" : "156480");
        attributes.put("driver.docker", "1");
        attributes.put("driver.docker.bridge_ip", "172.17.0.1");
        attributes.put("driver.docker.os_type", "linux");
        attributes.put("driver.docker.runtimes", "io.containerd.runc.v2,runc");
        attributes.put("driver.docker.version", "27.3.1");
        attributes.put("driver.exec", "1");
        attributes.put("driver.raw_exec", "1");
        attributes.put("kernel.arch", "x86_64");
        attributes.put("kernel.name", "linux");
        attributes.put("kernel.version", "6.1." + number % 7);
        attributes.put("memory.totalbytes", edge ? "68719476736" : "274877906944");
        attributes.put("nomad.revision", "8f9047b21ca6d429fc7a466b01b51d260ba486f4");
        attributes.put("nomad.service_discovery", "true");
        attributes.put("nomad.version", "1.11.3");
        attributes.put("numa.node.count", "1");
        attributes.put("numa.node0.cores", edge ? "0-15" : "0-63");
        attributes.put("os.cgroups.version", "2");
        attributes.put("os.name", "debian");
        attributes.put(
                "os.signals",
                "SIGABRT,SIGALRM,SIGBUS,SIGCONT,SIGFPE,SIGHUP,SIGILL,SIGINT,SIGIO,SIGIOT,SIGKILL,SIGNULL,SIGPIPE,"
                        + "SIGPROF,SIGQUIT,SIGSEGV,SIGSTOP,SIGSYS,SIGTERM,SIGTRAP,SIGTSTP,SIGTTIN,SIGTTOU,SIGUSR1");
        attributes.put("os.version", "12.11");
        attributes.put("unique.advertise.address", address + ":4646");
        attributes.put("unique.hostname", name);
        attributes.put("unique.network.ip-address", address);
        attributes.put("unique.storage.bytestotal", "270553174016");
        attributes.put("unique.storage.volume", "/dev/sda");
        return attributes;
    }

    /** What the operator says about the machine. */
    Map<String, String> meta() {
        Map<String, String> meta = new LinkedHashMap<>();
        meta.put("connect.log_level", "info");
        meta.put("connect.proxy_concurrency", "1");
        meta.put("connect.transparent_proxy.default_outbound_port", "15001");
        meta.put("connect.transparent_proxy.default_uid", "101");
        meta.put("rack", "r" + number / 40);
        meta.put("tier", edge ? "edge" : "core");
        return meta;
    }
}
