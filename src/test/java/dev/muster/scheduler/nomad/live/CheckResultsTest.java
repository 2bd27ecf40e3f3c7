package dev.muster.scheduler.nomad.live;

import static dev.muster.scheduler.nomad.Events.START;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.input.Decoded;
import dev.muster.log.row.GroupStats;
import dev.muster.scheduler.nomad.Events;
import dev.muster.scheduler.nomad.Frame;
import dev.muster.state.cluster.Check;
import dev.muster.state.cluster.Health;
import dev.muster.testing.OneJob;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Takes the answers of Nomad and Consul through the source's bookkeeping and the job's rules. */
class CheckResultsTest {
    private static final String ID = "0b4e61df-b095-d64e-f241-23860da1375f";

    private final OneJob job = new OneJob();
    private final List<CheckTarget> scheduled = new ArrayList<>();
    private CheckTargets targets = new CheckTargets(true, true, scheduled::add);
    private long index = 10;

    private static ObjectNode spec(String provider, String healthCheck) {
        ObjectNode spec = Events.job(10, 0, 1);
        ObjectNode group = (ObjectNode) spec.at("/TaskGroups/0");
        group.withObjectProperty("Update").put("HealthCheck", healthCheck);
        group.putArray("Services").add(Events.json("""
                {"Name": "web", "Provider": "%s",
                 "Checks": [{"Name": "alive"}, {"Name": "leader-${NOMAD_ALLOC_INDEX}", "OnUpdate": "ignore"}]}
                """.formatted(provider)));
        return spec;
    }

    private static ObjectNode running(@Nullable Boolean verdict) {
        ObjectNode allocation = Events.allocation(12, ID).put("DeploymentID", "d1");
        allocation.putObject("DeploymentStatus").put("Healthy", verdict);
        return allocation;
    }

    private static ObjectNode pending() {
        ObjectNode allocation = running(null).put("ClientStatus", "pending");
        Events.task(allocation, "main", "pending");
        return allocation;
    }

    private void frame(ObjectNode... objects) {
        byte[] line = Events.frame(++index, objects).getBytes(StandardCharsets.UTF_8);
        job.advanceTo(START.plusSeconds(index));
        Frame.read(Frame.parse(line), 0, new Decoded(null))
                .jobs()
                .forEach(news -> job.apply(targets.follow(news).toUpdate()));
    }

    private void accept(List<CheckResult> results) {
        targets.accept(results).forEach(news -> job.apply(news.toUpdate()));
    }

    private CheckTarget target() {
        return scheduled.get(scheduled.size() - 1);
    }

    private void nomadSays(String status) {
        nomadSays(target(), status, START.plusSeconds(1000));
    }

    private void nomadSays(CheckTarget target, String status, Instant time) {
        String answer = """
                {"c1": {"Check": "alive", "Mode": "healthiness", "Status": "%s", "Timestamp": %d, "Output": "reply"}}
                """.formatted(status, time.getEpochSecond());
        accept(List.of(NomadCheckPoller.read(target, answer.getBytes(StandardCharsets.UTF_8))));
    }

    private void consulSays(String... checks) throws NomadException {
        byte[] answer = Arrays.toString(checks).getBytes(StandardCharsets.UTF_8);
        accept(ConsulPoller.read(targets.inConsul(), answer, System.nanoTime()));
    }

    private static String ofService(String name, String status) {
        return """
                {"Node": "n1", "CheckID": "c-%s", "Name": "%1$s", "Status": "%s", "ServiceName": "web",
                 "ServiceID": "_nomad-task-%s-group-app-web-http"}""".formatted(name, status, ID);
    }

    private static String ofNode(String id) {
        return """
                {"Node": "n1", "CheckID": "%s", "Name": "%1$s", "Status": "critical", "ServiceID": ""}""".formatted(id);
    }

    private Health fitness() {
        return job.task(ID).fitness();
    }

    private GroupStats group() {
        return job.stats().groups().get("app");
    }

    @ParameterizedTest
    @CsvSource({
        "true, HEALTHY, failure, UNHEALTHY",
        "false, UNHEALTHY, success, HEALTHY",
        "true, HEALTHY, pending, HEALTHY",
        ", AWAITED, failure, AWAITED"
    })
    void shouldKeepTheVerdictOfATaskFirstSeenRunningUntilItsFirstResult(
            Boolean verdict, Health before, String status, Health after) {
        frame(spec("nomad", "checks"), running(verdict));
        assertThat(fitness()).isEqualTo(before);
        assertThat(targets.unknown().tasks()).isOne();

        nomadSays(status);

        assertThat(fitness()).isEqualTo(after);
    }

    @Test
    void shouldAwaitACheckThatHasNotPassedSinceTheStartWhateverTheTaskStatesSay() {
        frame(spec("nomad", "task_states"), pending());
        frame(running(true));
        assertThat(fitness()).isEqualTo(Health.AWAITED);

        nomadSays("failure");
        job.advanceTo(START.plus(Duration.ofMinutes(4)));
        assertThat(fitness()).isEqualTo(Health.AWAITED);
        assertThat(job.violations()).isEmpty();

        job.advanceTo(START.plus(Duration.ofMinutes(7)));
        assertThat(job.violations()).singleElement().asString().contains("not up yet on n1 (failing check: alive)");
    }

    @Test
    void shouldCallAnAwaitedTaskUnhealthyWhenNomadDoes() {
        frame(spec("nomad", "checks"), pending());
        frame(running(null));
        nomadSays("failure");
        frame(running(false));

        assertThat(fitness()).isEqualTo(Health.UNHEALTHY);
    }

    @Test
    void shouldTakeADeploymentsWordForAPassThatNoPollSaw() {
        frame(spec("nomad", "checks"), pending());
        frame(running(null));
        nomadSays("failure");
        frame(running(true));
        assertThat(fitness()).isEqualTo(Health.HEALTHY);

        nomadSays("failure");
        assertThat(fitness()).isEqualTo(Health.UNHEALTHY);
    }

    @Test
    void shouldTrustNoResultFromBeforeARestart() {
        frame(spec("nomad", "checks"), running(true));
        nomadSays("success");
        CheckTarget formerRun = target();
        ObjectNode restarted = running(true);
        restarted
                .withObject("/TaskStates/main")
                .put("Restarts", 1)
                .put("StartedAt", START.plusSeconds(50).toString());
        frame(restarted);

        nomadSays(formerRun, "success", START.plusSeconds(60));
        nomadSays(target(), "success", START.plusSeconds(49));
        assertThat(fitness()).isEqualTo(Health.AWAITED);

        nomadSays("success");
        assertThat(fitness()).isEqualTo(Health.HEALTHY);
    }

    @ParameterizedTest
    @CsvSource({"success, HEALTHY", "failure, UNHEALTHY"})
    void shouldLetTheLastResultStandWhileThereIsNoNewer(String last, Health stands) {
        frame(spec("nomad", "checks"), running(true));
        List<Runnable> losses = List.of(
                () -> accept(List.of(NomadCheckPoller.read(target(), null))),
                () -> accept(List.of(NomadCheckPoller.read(target(), "<html>".getBytes(StandardCharsets.UTF_8)))),
                () -> nomadSays("pending"),
                () -> {
                    targets = new CheckTargets(true, true, scheduled::add);
                    frame(running(true));
                    frame(spec("nomad", "checks"));
                });
        for (Runnable loss : losses) {
            nomadSays(last);
            assertThat(group().unknownChecks()).isNull();

            loss.run();

            assertThat(fitness()).isEqualTo(stands);
            assertThat(group().unknownChecks()).isOne();
        }
    }

    @Test
    void shouldGoBackToTheVerdictOnceNobodyPolls() throws NomadException {
        frame(spec("consul", "checks"), running(true));
        consulSays(ofService("alive", "critical"), ofService("leader-0", "passing"));
        assertThat(fitness()).isEqualTo(Health.UNHEALTHY);

        targets = new CheckTargets(true, false, scheduled::add);
        frame(spec("consul", "checks"), running(true));

        assertThat(fitness()).isEqualTo(Health.HEALTHY);
        assertThat(group())
                .extracting(GroupStats::unseenChecks, GroupStats::unknownChecks)
                .containsExactly(1, null);
        assertThat(targets.unknown()).isNull();
    }

    @Test
    void shouldAwaitNoVerdictOutsideADeploymentWhileItPolls() {
        ObjectNode spec = spec("nomad", "checks");
        spec.withObject("/TaskGroups/0/Migrate").put("HealthCheck", "checks");

        frame(spec, Events.allocation(12, ID));

        assertThat(fitness()).isEqualTo(Health.UNCHECKED);
    }

    @Test
    void shouldNameARestartsTriggerUntilItsChecksPass() {
        frame(spec("nomad", "checks"), running(true));
        ObjectNode restarted = running(true);
        Events.task(restarted, "main", "running", "Restart Signaled", "Terminated", "Restarting", "Started")
                .put("Restarts", 1)
                .put("StartedAt", START.plusSeconds(13).toString())
                .withObject("/Events/0")
                .put("DisplayMessage", "Vault: new Vault token acquired");

        frame(restarted);
        nomadSays("failure");
        assertThat(job.task(ID).message()).isEqualTo("restarted by Vault");

        nomadSays("success");
        assertThat(job.task(ID).message()).isNull();
    }

    @Test
    void shouldSeeNoChecksInAReplay() {
        job.read(Events.frame(11, spec("nomad", "checks"), running(true)));

        assertThat(group())
                .extracting(GroupStats::available, GroupStats::unseenChecks)
                .containsExactly(1, 1);
    }

    @Test
    void shouldReadConsulAsItRoutesTraffic() throws NomadException {
        frame(spec("consul", "checks"), running(true));
        String leader = ofService("leader-0", "passing");

        consulSays(ofService("alive", "warning"), leader);
        assertThat(group().available()).isOne();
        assertThat(job.task(ID).checks().results()).extracting(Check::readiness).containsExactly(false, true);

        consulSays(ofService("alive", "passing"), leader, ofNode("_node_maintenance"));
        assertThat(group().failingChecks()).containsExactly("_node_maintenance");
        assertThat(fitness()).isEqualTo(Health.UNHEALTHY);
    }

    @Test
    void shouldFailTheServicesOfANodeWhoseConsulAgentHasDiedOrLeft() throws NomadException {
        frame(spec("consul", "checks"), running(true));
        String alive = ofService("alive", "passing");
        String leader = ofService("leader-0", "passing");
        String server = "{\"Node\": \"server\", \"CheckID\": \"serfHealth\", \"Status\": \"passing\"}";

        for (String[] down : List.of(new String[] {alive, leader, ofNode("serfHealth")}, new String[] {server})) {
            consulSays(alive, leader);
            assertThat(group().available()).isOne();

            consulSays(down);
            assertThat(fitness()).isEqualTo(Health.UNHEALTHY);
            assertThat(targets.unknown()).isNull();
        }
    }

    @Test
    void shouldNotTrustConsulWhenItShowsTooLittle() throws NomadException {
        frame(spec("consul", "checks"), running(true));
        consulSays(ofService("alive", "passing"), ofService("leader-0", "passing"));

        consulSays();
        assertThat(group())
                .extracting(GroupStats::available, GroupStats::unknownChecks)
                .containsExactly(1, 1);

        consulSays(ofService("alive", "passing"));
        assertThat(targets.unknown().problem()).contains("does not show all checks of default/web");
        assertThatThrownBy(() -> consulSays("reply")).hasMessage("Consul's answer cannot be read");
    }

    @Test
    void shouldSayNothingOfAJobWithoutChecks() {
        frame(Events.job(10, 0, 1), running(true));
        accept(List.of(CheckResult.unknown(targets.inConsul().get(0), "Consul is down")));

        assertThat(job.task(ID).checks()).isNull();
        assertThat(targets.unknown()).isNull();
    }

    @Test
    void shouldLeaveOutTheCheckOfATaskThatIsMeantToEnd() {
        ObjectNode spec = spec("nomad", "task_states");
        spec.withArray("/TaskGroups/0/Tasks").add(Events.json("""
                {"Name": "migrate", "Lifecycle": {"Hook": "prestart", "Sidecar": false}}
                """));
        frame(spec, running(true));

        accept(List.of(NomadCheckPoller.read(target(), """
                {"c1": {"Check": "alive", "Mode": "healthiness", "Status": "success"},
                 "c2": {"Task": "migrate", "Check": "migrating", "Mode": "healthiness", "Status": "failure"}}
                """.getBytes(StandardCharsets.UTF_8))));

        assertThat(fitness()).isEqualTo(Health.HEALTHY);
    }
}
