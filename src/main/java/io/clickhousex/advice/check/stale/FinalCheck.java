package io.clickhousex.advice.check.stale;

import io.clickhousex.advice.NoteText;
import io.clickhousex.advice.tree.TreeNode;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.sql.ReadStatement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Notes each read of a Replacing or Collapsing table whose answer FINAL could change. Serves one query. */
public final class FinalCheck {
    private static final int MAX_NOTES = 3;
    private static final int MAX_READS = 100;

    /**
     * A table that is read without FINAL.
     *
     * @param written the name in the caller's query that leads to it
     */
    private record Read(TreeNode node, StaleSource.Versioned table, String written, boolean inView) {}

    private final GatewayCall visit;
    private final SourceResolver sources;
    private final List<Read> reads = new ArrayList<>();
    private final Set<TreeNode> viewsEntered = new HashSet<>();

    public FinalCheck(GatewayCall visit) {
        this.visit = visit;
        sources = new SourceResolver(new EngineLookup(visit));
    }

    public List<String> notes(ReadStatement select) {
        Map<String, String> byWrittenName = new LinkedHashMap<>();
        sources.treeOf(select).ifPresent(tree -> {
            tables(tree).forEach(table -> collect(table, SourceResolver.nameOf(table), false));
            reads.stream()
                    .skip(MAX_READS)
                    .forEach(read -> sources.unchecked().add(read.table().name().toString()));
            for (Read read : reads.subList(0, Math.min(reads.size(), MAX_READS))) {
                if (!byWrittenName.containsKey(read.written())
                        && new StaleRowTracer(sources, read.node(), read.table())
                                .rowsOf(tree)
                                .mayMislead()) {
                    byWrittenName.put(read.written(), note(read));
                }
            }
            prewhere(tree).ifPresent(note -> byWrittenName.put("PREWHERE", note));
        });
        List<String> notes =
                new ArrayList<>(byWrittenName.values().stream().limit(MAX_NOTES).toList());
        if (byWrittenName.size() > MAX_NOTES) {
            notes.add("So too for "
                    + names(byWrittenName.keySet().stream().skip(MAX_NOTES).toList()) + ".");
        }
        if (!sources.unchecked().isEmpty()) {
            notes.add("Outdated rows stay in " + names(List.copyOf(sources.unchecked()))
                    + ", and this query could not be checked for them; add FINAL unless it removes them.");
        }
        List<String> unseen = sources.unseen().stream()
                .filter(name -> visit.facts().isNews(List.of("unseen", name)))
                .toList();
        if (!unseen.isEmpty()) {
            notes.add("This reads " + names(unseen)
                    + ", whose engine the login cannot see; ask its owner whether it needs FINAL.");
        }
        return notes;
    }

    /** PREWHERE comes before FINAL, so it can drop a current row and leave an outdated one to win. */
    private Optional<String> prewhere(TreeNode tree) {
        List<TreeNode> columns = tree.find(node -> node.line().equals("PREWHERE"), node -> false).stream()
                .flatMap(clause -> clause.find(node -> node.kind().equals("COLUMN"), TreeNode::isQuery).stream())
                .toList();
        for (TreeNode column : columns) {
            String name = column.get("column_name", "result_type");
            boolean changes = tables(tree).stream()
                    .filter(table -> table.id().equals(column.get("source_id"))
                            && table.get("final").equals("1"))
                    .flatMap(table -> sources.of(table).stream())
                    .anyMatch(source -> source instanceof StaleSource.Versioned table
                            && table.marks(name, "").contains(ValueTaint.STALE));
            if (changes) {
                return Optional.of("PREWHERE runs before FINAL, so its condition on " + NoteText.identifier(name)
                        + " can keep outdated rows; move it to WHERE.");
            }
        }
        return Optional.empty();
    }

    private static List<TreeNode> tables(TreeNode tree) {
        return tree.find(TreeNode::isTable, node -> false);
    }

    private void collect(TreeNode node, String written, boolean inView) {
        for (StaleSource source : sources.of(node)) {
            if (source instanceof StaleSource.View view && viewsEntered.add(view.select())) {
                tables(view.select()).forEach(table -> collect(table, written, true));
            } else if (source instanceof StaleSource.Versioned table
                    && !node.get("final").equals("1")) {
                reads.add(new Read(node, table, written, inView));
            }
        }
    }

    private static String note(Read read) {
        StaleSource.Versioned table = read.table();
        String name = NoteText.table(table.name().toString());
        String written = NoteText.table(read.written());
        String subject = name.equals(written)
                ? name + " is a " + table.engine() + " read without FINAL"
                : written + " reads " + name + ", a " + table.engine() + ", without FINAL";
        String harm = table.collapses() ? "cancelled rows" : "old versions of rows";
        String mend = read.inView()
                ? "FINAL does not pass through a view, so query " + name + " FINAL"
                : "write " + written + " FINAL (after any alias)";
        String weighing = table.collapses() && !read.inView()
                ? ", or multiply sums by " + NoteText.identifier(table.deletion())
                : "";
        return subject + ", so " + harm + " may distort this result; " + mend + weighing + ".";
    }

    private static String names(List<String> names) {
        return NoteText.some(names.stream().map(NoteText::table).toList());
    }
}
