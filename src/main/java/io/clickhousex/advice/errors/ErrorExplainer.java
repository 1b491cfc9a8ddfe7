package io.clickhousex.advice.errors;

import io.clickhousex.advice.BestEffort;
import io.clickhousex.advice.NoteText;
import io.clickhousex.catalog.Catalog;
import io.clickhousex.catalog.files.FileNotes;
import io.clickhousex.clickhouse.transport.ErrorCodes;
import io.clickhousex.clickhouse.transport.QueryFailure;
import io.clickhousex.core.UserException;
import io.clickhousex.sql.ReadStatement;
import io.clickhousex.sql.TableReferences;
import io.clickhousex.sql.lex.DataType;
import io.clickhousex.sql.lex.TableName;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Cuts ClickHouse's errors to their cause, and adds the mend. */
public record ErrorExplainer(Catalog catalog, ReadStatement statement) {
    private static final int CANNOT_PARSE_TEXT = 6;
    private static final int ILLEGAL_TYPE_OF_ARGUMENT = 43;
    private static final int UNKNOWN_FUNCTION = 46;
    private static final int TYPE_MISMATCH = 53;
    private static final int SYNTAX_ERROR = 62;
    private static final int NOT_AN_AGGREGATE = 215;
    private static final int MEMORY_LIMIT_EXCEEDED = 241;
    private static final int NO_CREATE_QUERY = 390;
    private static final int MAX_CAUSE_CHARS = 300;
    private static final int MAX_EXPECTED = 8;

    /** From here on the server repeats the query, or offers names of its own. */
    private static final Pattern ECHO =
            Pattern.compile("[.:]? (?:[Ii]n scope |In query |[Ww]hile processing|Maybe you meant|\\([A-Z_]+\\)\\.?$)");

    private static final Pattern HINT = Pattern.compile("Maybe you meant:? (?:\\[[^\\]]{1,200}]|\\S{1,200}\\?)");
    private static final Pattern TAG = Pattern.compile(" \\([A-Z_]+\\)(?=\\.?$)");
    private static final Pattern NAME = Pattern.compile("`([^`]+)`|'([^']+)'|^Table ([^` ]+) does");
    private static final Pattern ILLEGAL_TYPES = Pattern.compile("^Illegal types? (.*?) of ");
    private static final Pattern ISO_TIME =
            Pattern.compile("^Cannot \\w+ string '?\\d{4}-\\d\\d-\\d\\d[T ]\\d\\d:\\d\\d(?::\\d\\d(?:\\.(\\d{1,9}))?)?"
                    + " ?(?:Z|[+-][\\d:]+)?'? (?:to type|as) [\\w(]*Date");
    private static final Pattern MEMORY = Pattern.compile("maximum: ([\\d.]+ \\w+)");
    private static final Pattern GRANT = Pattern.compile("(?s)necessary to have (?:the )?grant (.*?)(?:\\. |\\.?$)");

    /** The failure in better words, or else as it is. */
    public UserException explain(QueryFailure failure) {
        UserException worded = BestEffort.quietly(() -> reword(failure))
                .map(UserException::new)
                .orElse(failure);
        return catalog.call().profile().isEmbedded()
                ? BestEffort.quietly(() ->
                                Optional.of(FileNotes.explain(catalog.call(), statement, failure, worded.getMessage())))
                        .map(UserException::new)
                        .orElse(worded)
                : worded;
    }

    /** Empty where the server's own words will do. */
    private Optional<String> reword(QueryFailure failure) {
        String text = failure.serverText();
        Optional<String> message = switch (failure.code()) {
            case ErrorCodes.UNKNOWN_IDENTIFIER -> Optional.of(cause(text) + " " + unknownColumn(text));
            case ErrorCodes.UNKNOWN_TABLE -> Optional.of(cause(text) + " " + unknownTable(text));
            case NO_CREATE_QUERY ->
                text.contains("doesn't exist") ? Optional.of(cause(text) + " " + unknownTable(text)) : Optional.empty();
            case UNKNOWN_FUNCTION -> Optional.of(cause(text) + " " + hint(text, "system.functions lists them."));
            case NOT_AN_AGGREGATE -> Optional.of(cause(text) + " Group by it, or aggregate it.");
            case ILLEGAL_TYPE_OF_ARGUMENT ->
                group(ILLEGAL_TYPES, text)
                        .flatMap(DataType::stateReader)
                        .map(merge -> cause(text) + " Read the state with " + merge + "(…).");
            case TYPE_MISMATCH, CANNOT_PARSE_TEXT -> isoTime(text);
            case SYNTAX_ERROR -> syntax(text);
            case MEMORY_LIMIT_EXCEEDED -> Optional.of(memory(text));
            case ErrorCodes.ACCESS_DENIED ->
                group(GRANT, text)
                        .map(grant -> "The login lacks the grant " + NoteText.brief(grant, MAX_CAUSE_CHARS)
                                + ". Use what system.tables and system.columns list, or ask for the grant.");
            default -> Optional.empty();
        };
        Matcher tag = TAG.matcher(text);
        return message.map(words -> tag.find() ? words + tag.group() : words);
    }

    private String unknownColumn(String text) {
        Optional<String> name = group(NAME, cause(text));
        String quotes = name.filter(typed -> statement.text().contains('"' + typed + '"'))
                .map(typed -> "Double quotes make a name; a string takes single quotes. ")
                .orElse("");
        return quotes
                + name.flatMap(typed -> BestEffort.quietly(() -> new NearestNames(catalog.search())
                                .columns(
                                        typed.substring(typed.lastIndexOf('.') + 1),
                                        TableReferences.in(statement).tables())))
                        // The server knows aliases and the parts of a tuple too.
                        .filter(near -> near.startsWith("Nearest")
                                || !HINT.matcher(text).find())
                        .orElseGet(() -> hint(text, "system.columns lists the columns."));
    }

    private String unknownTable(String text) {
        return group(NAME, cause(text))
                .map(TableName::ofDotted)
                .flatMap(typed -> BestEffort.quietly(() -> new NearestNames(catalog.search()).tables(typed)))
                .orElseGet(() -> hint(text, "system.tables lists the tables."));
    }

    private static String cause(String text) {
        return NoteText.brief(ECHO.split(text, 2)[0], MAX_CAUSE_CHARS) + ".";
    }

    private static String hint(String text, String otherwise) {
        Matcher hint = HINT.matcher(text);
        return hint.find() ? hint.group() : otherwise;
    }

    /** Older servers read neither an offset nor spare decimals in a string that they take for a time. */
    private static Optional<String> isoTime(String text) {
        Matcher time = ISO_TIME.matcher(text);
        if (!time.find()) {
            return Optional.empty();
        }
        int scale = time.group(1) == null ? 3 : Math.max(3, time.group(1).length());
        return Optional.of(cause(text) + " Pass the time as {name:DateTime64(" + scale
                + ")}, or wrap it in parseDateTime64BestEffort(…, " + scale + ").");
    }

    /** The list of what could have come next helps only while it is short. */
    private static Optional<String> syntax(String text) {
        int list = text.lastIndexOf(". Expected one of: ");
        if (list < 0) {
            return Optional.empty();
        }
        String expected = TAG.matcher(text.substring(list + 2)).replaceFirst("");
        List<String> choices = List.of(expected.split(", ", -1));
        return Optional.of(NoteText.brief(text.substring(0, list).replaceFirst(": $", ""), 160) + ". "
                + (choices.size() <= MAX_EXPECTED ? expected : "Mend the SQL there or just before."));
    }

    private static String memory(String text) {
        String limit = group(MEMORY, text).map(size -> " (limit " + size + ")").orElse("");
        boolean shared = text.contains("(total)") || text.contains("(for user)") || text.startsWith("User memory");
        String mend;
        if (text.contains("Join")) {
            mend = "Put the smaller table on the right of the join, and filter it first.";
        } else if (text.contains("Sort")) {
            mend = "Add a LIMIT, or sort fewer columns.";
        } else if (text.contains("Aggregat")) {
            mend = "Group by fewer values, prefer uniq and quantile to their Exact forms, or filter more.";
        } else {
            mend = "Read fewer rows or columns.";
        }
        return (shared ? "The memory shared with other queries ran out" : "The query ran out of memory") + limit + ". "
                + mend;
    }

    private static Optional<String> group(Pattern pattern, String text) {
        Matcher found = pattern.matcher(text);
        return found.find()
                ? Stream.iterate(1, i -> i <= found.groupCount(), i -> i + 1)
                        .flatMap(i -> Stream.ofNullable(found.group(i)))
                        .findFirst()
                : Optional.empty();
    }
}
