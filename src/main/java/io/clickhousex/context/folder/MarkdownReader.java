package io.clickhousex.context.folder;

import static java.util.stream.Collectors.joining;

import io.clickhousex.context.search.TopicPassage;
import io.clickhousex.core.UserException;
import io.clickhousex.sql.lex.TableName;
import io.clickhousex.sql.lex.Tokens;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.commonmark.node.AbstractVisitor;
import org.commonmark.node.Code;
import org.commonmark.node.Heading;
import org.commonmark.node.ListItem;
import org.commonmark.node.Node;
import org.commonmark.node.Paragraph;
import org.commonmark.node.Text;
import org.commonmark.parser.IncludeSourceSpans;
import org.commonmark.parser.Parser;
import org.jspecify.annotations.Nullable;

/** Splits Markdown at its headings, and finds each section's table, rules and names. */
public final class MarkdownReader extends AbstractVisitor {
    private static final Parser PARSER = Parser.builder()
            .includeSourceSpans(IncludeSourceSpans.BLOCKS_AND_INLINES)
            .build();
    private static final Pattern FRONT_MATTER = Pattern.compile("\\A---\n\\w+:(?s:.*?)\n---(?=\n|\\z)");
    private static final Pattern RULE_LABEL = Pattern.compile("(?i)\\h*filter\\h*[:：]");
    private static final Pattern QUALIFIED = Pattern.compile("(?U)[\\p{L}_]\\w*\\.[\\p{L}_]\\w*");

    private record OpenHeading(int level, String title, Optional<TableName> table) {}

    private final SourceLine file;
    private final List<String> lines;
    private final Consumer<String> warn;
    private final List<ContextSection> sections = new ArrayList<>();
    private final Deque<OpenHeading> headings = new ArrayDeque<>();
    private final List<FilterRule> rules = new ArrayList<>();
    private final List<ContextSection.CodeSpan> spans = new ArrayList<>();
    private final String name;
    private int headingLine = 1;
    private int bodyStart;

    private MarkdownReader(String name, String text, SourceLine file, Consumer<String> warn) {
        this.name = name;
        this.file = file;
        this.warn = warn;
        lines = text.lines().toList();
    }

    /** The name is the title of any text before the first heading. */
    public static List<ContextSection> sections(String name, String markdown, SourceLine file, Consumer<String> warn) {
        // Its closing line would make a heading of the front matter, and a no-break space after ## would make none.
        String text = FRONT_MATTER
                .matcher(markdown.replace('\u00A0', ' '))
                .replaceFirst(found -> found.group().replaceAll("[^\n]", ""));
        MarkdownReader reader = new MarkdownReader(name, text, file, warn);
        PARSER.parse(text).accept(reader);
        reader.endSection(reader.lines.size());
        return List.copyOf(reader.sections);
    }

    @Override
    public void visit(Heading heading) {
        endSection(lineOf(heading) - 1);
        headingLine = lineOf(heading);
        bodyStart = heading.getSourceSpans()
                        .get(heading.getSourceSpans().size() - 1)
                        .getLineIndex()
                + 1;
        headings.removeIf(open -> open.level() >= heading.getLevel());
        String title = plain(heading.getFirstChild()).replaceAll("\\h+", " ").strip();
        headings.addLast(new OpenHeading(heading.getLevel(), title, tableIn(title, heading)));
        visitChildren(heading);
    }

    @Override
    public void visit(Code code) {
        spans.add(new ContextSection.CodeSpan(code.getLiteral(), file.at(lineOf(code))));
    }

    @Override
    public void visit(ListItem item) {
        if (item.getFirstChild() instanceof Paragraph paragraph
                && RULE_LABEL.matcher(plain(paragraph.getFirstChild())).lookingAt()) {
            try {
                rules.add(rule(paragraph));
            } catch (UserException broken) {
                warn.accept(file.at(lineOf(item)).say("This rule is skipped. " + broken.getMessage()));
            }
        } else {
            visitChildren(item);
        }
    }

    private FilterRule rule(Paragraph paragraph) {
        Node node = paragraph.getFirstChild();
        while (node != null && !(node instanceof Code)) {
            node = node.getNext();
        }
        if (!(node instanceof Code condition)
                || Tokens.of(condition.getLiteral(), Map.of()).size() == 0) {
            throw new UserException("Put its condition in backticks, as in: filter: `status = 'paid'` The reason.");
        }
        TableName table =
                table().orElseThrow(() -> new UserException("Put it under a heading that is a table's name."));
        for (Node rest = condition.getNext(); rest != null; rest = rest.getNext()) {
            rest.accept(this);
        }
        String reason =
                plain(condition.getNext()).replaceFirst("^[\\h:,.–—-]+", "").strip();
        return new FilterRule(table, condition.getLiteral().strip(), reason, file.at(lineOf(condition)));
    }

    private void endSection(int end) {
        String body =
                String.join("\n", lines.subList(Math.min(bodyStart, end), end)).strip();
        if (!body.isEmpty()) {
            String title = headings.isEmpty() ? name : headings.getLast().title();
            String above = headings.stream().map(OpenHeading::title).collect(joining(" "));
            // Alone, a title such as "Rules" would not say whose they are.
            String owner = table().filter(table -> !title.contains(table.name()))
                    .map(table -> table + ": ")
                    .orElse("");
            sections.add(new ContextSection(
                    TopicPassage.of(owner + title, body, above),
                    table(),
                    List.copyOf(rules),
                    List.copyOf(spans),
                    file.at(headingLine)));
        }
        rules.clear();
        spans.clear();
    }

    /** A name with a database is surely a table's, and one in lower case more likely so than a word like "Rules". */
    private Optional<TableName> table() {
        List<TableName> inward =
                headings.stream().flatMap(open -> open.table().stream()).toList();
        return inward.stream()
                .filter(table -> !table.database().isEmpty())
                .reduce((outer, inner) -> inner)
                .or(() -> inward.stream()
                        .filter(table -> table.name().matches("[a-z].*|.*_.*"))
                        .reduce((outer, inner) -> inner))
                .or(() -> Optional.ofNullable(headings.peekLast()).flatMap(OpenHeading::table));
    }

    private Optional<TableName> tableIn(String title, Heading heading) {
        String written = lines.get(headingLine - 1).replaceFirst("^\\h*#*", "");
        Stream<String> inBackticks = Stream.iterate(heading.getFirstChild(), Objects::nonNull, Node::getNext)
                .filter(Code.class::isInstance)
                .map(code -> ((Code) code).getLiteral());
        return TableName.parse(title)
                .or(() -> TableName.parse(written))
                .filter(table -> !table.database().matches("v?\\d+"))
                .or(() -> Stream.concat(Stream.of(title.split("[ :]", 2)[0]), inBackticks)
                        .filter(QUALIFIED.asMatchPredicate())
                        .findFirst()
                        .map(TableName::ofDotted));
    }

    /** The text of a node and of those after it. */
    private static String plain(@Nullable Node first) {
        StringBuilder text = new StringBuilder();
        for (Node node = first; node != null; node = node.getNext()) {
            text.append(
                    node instanceof Text words
                            ? words.getLiteral()
                            : node instanceof Code code
                                    ? code.getLiteral()
                                    : node.getFirstChild() == null ? " " : plain(node.getFirstChild()));
        }
        return text.toString();
    }

    private static int lineOf(Node node) {
        return node.getSourceSpans().get(0).getLineIndex() + 1;
    }
}
