package dev.muster.scheduler.nomad.live;

import dev.muster.input.Fields;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The servers of one region, as one server's gossip pool has them. */
record Members(String region, List<Member> servers) {
    /** @param status {@code alive}, {@code leaving}, {@code left} or {@code failed} */
    record Member(String id, String name, String address, String status) {}

    /**
     * The pool spans all federated regions.
     *
     * @param watched null for the region of the server that answered
     */
    static Members read(Fields answer, @Nullable String watched) {
        String region = watched != null ? watched : answer.get("ServerRegion").id();
        return new Members(
                region,
                answer.get("Members").items().stream()
                        .filter(member ->
                                member.get("Tags").get("region").text("").equals(region))
                        .map(member -> new Member(
                                member.get("Tags").get("id").id(),
                                withoutRegion(member.get("Name").id(), region),
                                member.get("Addr").id(),
                                member.get("Status").id()))
                        .toList());
    }

    private static String withoutRegion(String name, String region) {
        return name.endsWith("." + region) ? name.substring(0, name.length() - region.length() - 1) : name;
    }
}
