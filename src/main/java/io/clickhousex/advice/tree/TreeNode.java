package io.clickhousex.advice.tree;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A line of {@code EXPLAIN QUERY TREE} with the lines below it: a node, or a heading such as WHERE. */
public final class TreeNode {
    private static final Pattern NODE = Pattern.compile("([A-Z_ ]+) id: \\d+");

    private final String line;
    private final int indent;
    private final String kind;
    private final List<TreeNode> children = new ArrayList<>();

    private TreeNode(String indented) {
        line = indented.strip();
        indent = indented.length() - indented.stripLeading().length();
        Matcher node = NODE.matcher(line);
        kind = node.lookingAt() ? node.group(1) : "";
    }

    public static TreeNode parse(String dump) {
        List<TreeNode> nodes = dump.lines().map(TreeNode::new).toList();
        Deque<TreeNode> open = new ArrayDeque<>(List.of(nodes.get(0)));
        for (TreeNode node : nodes.subList(1, nodes.size())) {
            // Only a name with a line break in it puts a second line at the margin.
            if (node.indent > 0) {
                while (open.element().indent >= node.indent) {
                    open.pop();
                }
                open.element().children.add(node);
                open.push(node);
            }
        }
        return nodes.get(0);
    }

    /** Such as QUERY or COLUMN. Empty for a heading. */
    public String kind() {
        return kind;
    }

    public String line() {
        return line;
    }

    public List<TreeNode> children() {
        return children;
    }

    public boolean isQuery() {
        return kind.equals("QUERY") || kind.equals("UNION");
    }

    public boolean isTable() {
        return kind.equals("TABLE") || kind.equals("TABLE_FUNCTION");
    }

    public String id() {
        return between(" id: ", ",");
    }

    /** An attribute whose value has no comma, or the empty string. */
    public String get(String attribute) {
        return between(", " + attribute + ": ", ",");
    }

    /** An attribute that may hold anything, up to the one that follows it. */
    public String get(String attribute, String next) {
        return between(", " + attribute + ": ", ", " + next + ": ");
    }

    public String function() {
        return get("function_name");
    }

    public boolean isNumber(int number) {
        return kind.equals("CONSTANT") && get("constant_value").matches("U?Int64_" + number);
    }

    public Optional<TreeNode> heading(String heading) {
        return children.stream().filter(child -> child.line.equals(heading)).findFirst();
    }

    /** The nodes under a heading, out of their lists. */
    public List<TreeNode> under(String heading) {
        return heading(heading).map(TreeNode::items).orElse(List.of());
    }

    /** The nodes next below, whatever their headings. */
    public List<TreeNode> items() {
        List<TreeNode> items = new ArrayList<>();
        for (TreeNode child : children) {
            if (child.kind.isEmpty() || child.kind.equals("LIST")) {
                items.addAll(child.items());
            } else {
                items.add(child);
            }
        }
        return items;
    }

    /** The wanted nodes at any depth, not looking below those that {@code closed} accepts. */
    public List<TreeNode> find(Predicate<TreeNode> wanted, Predicate<TreeNode> closed) {
        List<TreeNode> found = new ArrayList<>();
        for (TreeNode child : children) {
            if (wanted.test(child)) {
                found.add(child);
            } else if (!closed.test(child)) {
                found.addAll(child.find(wanted, closed));
            }
        }
        return found;
    }

    private String between(String opening, String closing) {
        int start = line.indexOf(opening);
        if (start < 0) {
            return "";
        }
        int end = line.indexOf(closing, start + opening.length());
        return line.substring(start + opening.length(), end < 0 ? line.length() : end);
    }
}
