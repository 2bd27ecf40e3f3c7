package dev.muster.rules.coverage;

import dev.muster.input.update.JournalEntry;
import dev.muster.input.update.Update;
import dev.muster.rules.RuleContext;
import dev.muster.state.cluster.Node;
import java.util.Collection;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Enters nodes in the journal, with no more of their meta than {@link NodeSpecs} shows. */
record NodeJournal(Set<String> named, RuleContext context) {
    /** A node also comes when only its standing has changed, which a replay works out for itself. */
    void enter(Node node, @Nullable Node known) {
        if (known == null || !shown(known.edit().stamp(node.stamp()).build()).equals(shown(node))) {
            context.journal(entry(node));
        }
    }

    /** Enters the nodes again of which other meta is shown than under the former names. */
    void follow(Set<String> former, Collection<Node> nodes) {
        nodes.stream()
                .filter(node -> !shown(node).equals(NodeSpecs.withoutUnnamedMeta(node, former)))
                .forEach(node -> context.journal(entry(node)));
    }

    void carry(Collection<Node> nodes) {
        nodes.forEach(node -> context.journal(entry(node).asCarried()));
    }

    private JournalEntry entry(Node node) {
        return JournalEntry.of(Update.of(shown(node)));
    }

    private Node shown(Node node) {
        return NodeSpecs.withoutUnnamedMeta(node, named);
    }
}
