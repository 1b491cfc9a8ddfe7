package io.clickhousex.advice.tree;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** A line of {@code EXPLAIN QUERY TREE} with the lines below it: a node, or a heading such as WHERE. */
final class TreeNode {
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

    static TreeNode parse(String dump) {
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
    String kind() {
        return kind;
    }

    String line() {
        return line;
    }

    List<TreeNode> children() {
        return children;
    }

    String id() {
        return StringUtils.substringBefore(StringUtils.substringAfter(line, " id: "), ',');
    }

    /** An attribute whose value has no comma, or the empty string. */
    String get(String attribute) {
        return StringUtils.substringBefore(rest(attribute), ',');
    }

    boolean isSet(String attribute) {
        return get(attribute).equals("1");
    }

    /** An attribute that may hold anything, up to the one that follows it. */
    String get(String attribute, String next) {
        return StringUtils.substringBeforeLast(rest(attribute), ", " + next + ": ");
    }

    /** An attribute that ends the line. */
    String rest(String attribute) {
        return StringUtils.substringAfter(line, ", " + attribute + ": ");
    }

    Optional<TreeNode> heading(String heading) {
        return children.stream().filter(child -> child.line.equals(heading)).findFirst();
    }

    /** The nodes under a heading, out of their lists. */
    List<TreeNode> under(String heading) {
        return heading(heading).map(TreeNode::items).orElse(List.of());
    }

    /** The nodes next below, whatever their headings. */
    List<TreeNode> items() {
        return children.stream()
                .flatMap(child ->
                        child.kind.isEmpty() || child.kind.equals("LIST") ? child.items().stream() : Stream.of(child))
                .toList();
    }
}
