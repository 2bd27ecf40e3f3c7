package dev.muster.rules.coverage;

import static java.util.Objects.requireNonNullElse;

import dev.muster.log.row.NodeSpecRow;
import dev.muster.log.row.StreamName;
import dev.muster.rules.PlacementFacts;
import dev.muster.rules.RuleContext;
import dev.muster.rules.Store;
import dev.muster.state.cluster.Constraint;
import dev.muster.state.cluster.Group;
import dev.muster.state.cluster.Job;
import dev.muster.state.cluster.Node;
import dev.muster.state.node.NodeStanding;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;

/**
 * Writes {@code node-specs}. Operators keep secrets in a node's meta, and readers need it only to evaluate constraints.
 * So a row has just the meta keys that some job names, and is written here, where all nodes and jobs meet.
 */
public final class NodeSpecs {
    /** How many jobs name each attribute. */
    private final Store.Table<String, Integer> references;

    private final Set<String> dirtyNodes = new TreeSet<>();
    private boolean allDirty;

    NodeSpecs(Store store) {
        references = store.table("attribute-references", String.class, Integer.class);
    }

    /** The sorted names of the node attributes that a job's placement depends on, such as {@code meta.rack}. */
    public static List<String> referencedBy(Job job) {
        Set<String> names = new TreeSet<>();
        Consumer<String> note = operand -> Constraints.attributeName(operand).ifPresent(names::add);
        List<Constraint> constraints = new ArrayList<>(job.constraints());
        for (Group group : job.groups()) {
            constraints.addAll(group.constraints());
            group.requirements().forEach(requirement -> note.accept(requirement.name()));
        }
        for (Constraint constraint : constraints) {
            note.accept(constraint.attribute());
            note.accept(constraint.value());
        }
        return List.copyOf(names);
    }

    /** The attributes that some job names. */
    Set<String> named() {
        return Set.copyOf(references.all().keySet());
    }

    void count(Map<String, Integer> changes) {
        changes.forEach((name, change) -> {
            int before = requireNonNullElse(references.get(name), 0);
            references.set(name, before + change == 0 ? null : before + change);
            allDirty |= before == 0 || before + change == 0;
        });
    }

    void markNode(String node) {
        dirtyNodes.add(node);
    }

    void markAll() {
        allDirty = true;
    }

    /** Writes the marked rows. Only a node that has a standing has been handed to this stage, row and all. */
    void write(Store.Table<String, Node> nodes, Store.Table<String, NodeStanding> standings, RuleContext context) {
        if (allDirty) {
            dirtyNodes.addAll(standings.all().keySet());
            allDirty = false;
        }
        if (dirtyNodes.isEmpty()) {
            return;
        }
        Set<String> named = named();
        for (String id : dirtyNodes) {
            Node node = nodes.get(id);
            NodeSpecRow spec = node == null ? null : PlacementFacts.of(withoutUnnamedMeta(node, named));
            if (spec == null) {
                context.remove(StreamName.NODE_SPECS, List.of(id));
            } else {
                context.put(spec);
            }
        }
        dirtyNodes.clear();
    }

    boolean isEmpty() {
        return references.isEmpty();
    }

    static Node withoutUnnamedMeta(Node node, Set<String> named) {
        Map<String, String> attributes = new HashMap<>(node.attributes());
        attributes.keySet().removeIf(key -> !isPublic(key, named));
        return node.edit().attributes(attributes).build();
    }

    /** A key without a prefix serves as both an attribute and meta, so it is guarded like meta. */
    private static boolean isPublic(String key, Set<String> named) {
        String name = Constraints.attributeName(key).orElse(key);
        if (name.startsWith("meta.")) {
            return named.contains(name);
        }
        return name.startsWith("attr.")
                || name.equals("node.class")
                || name.equals("${node.class}")
                || named.contains("meta." + name)
                || named.contains("attr." + name);
    }
}
