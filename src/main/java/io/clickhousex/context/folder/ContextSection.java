package io.clickhousex.context.folder;

import io.clickhousex.context.search.TopicPassage;
import io.clickhousex.sql.lex.TableName;
import java.util.List;
import java.util.Optional;

/**
 * The text under one heading, or what a manifest says of one model or metric.
 *
 * @param table the one that it is about. Without a database, it is any table of that name
 * @param spans what the text has in backticks
 */
public record ContextSection(
        TopicPassage passage,
        Optional<TableName> table,
        List<FilterRule> rules,
        List<CodeSpan> spans,
        SourceLine source) {
    /** Text in backticks. */
    public record CodeSpan(String text, SourceLine source) {}

    public boolean isAbout(TableName actual) {
        return table.filter(named -> means(named, actual)).isPresent();
    }

    public static boolean means(TableName written, TableName actual) {
        return written.name().equals(actual.name())
                && (written.database().isEmpty() || written.database().equals(actual.database()));
    }
}
