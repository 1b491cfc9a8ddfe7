package io.clickhousex.tools.analysis;

import static java.util.stream.Collectors.joining;

import io.clickhousex.clickhouse.rows.DiscardingSink;
import io.clickhousex.clickhouse.rows.ReadOutcome;
import io.clickhousex.clickhouse.rows.ResultColumn;
import io.clickhousex.clickhouse.rows.TextResult;
import io.clickhousex.core.UserException;
import io.clickhousex.query.ReadPipeline;
import io.clickhousex.query.ResultForm;
import io.clickhousex.sql.lex.SqlQuoting;
import io.clickhousex.sql.rules.ReadKind;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The caller's result as a subquery. Each read of it returns one row, which no row cap of a login can cut. */
final class SummarySource {
    /** 1 in a focus row, else 0. This name and the columns' aliases are ones that no caller's column should have. */
    static final String IN_FOCUS = "_summary_focus";

    private static final int MAX_COLUMNS = 200;

    private final ReadPipeline read;
    private final Map<String, @Nullable Object> parameters;
    private final Optional<FocusCondition> focus;
    private final List<ResultColumn> columns;
    private final Set<String> notes = new LinkedHashSet<>();
    private String timeZone = "UTC";

    SummarySource(ReadPipeline read, Map<String, @Nullable Object> parameters, Optional<FocusCondition> focus) {
        if (read.statement().kind() != ReadKind.SELECT) {
            throw new UserException("summarize_query takes only a SELECT. Use run_query for this statement.");
        }
        this.read = read;
        this.parameters = parameters;
        this.focus = focus;
        columns = read.columns().stream().distinct().toList();
        if (columns.size() > MAX_COLUMNS) {
            throw new UserException(
                    "The result has " + columns.size() + " columns. Select at most " + MAX_COLUMNS + ".");
        }
        try {
            focus.ifPresent(condition -> read.around(
                            "SELECT *, if(" + condition.sql() + ", 1, 0) FROM " + subquery(), parameters)
                    .columns());
        } catch (UserException fault) {
            throw new UserException(
                    "'focus' must be a condition on the columns that sql selects. " + fault.getMessage());
        }
    }

    static String alias(int column) {
        return "_summary_" + column;
    }

    List<ResultColumn> columns() {
        return columns;
    }

    Optional<FocusCondition> focus() {
        return focus;
    }

    /** Of times whose type names none. Known after the first read. */
    String timeZone() {
        return timeZone;
    }

    /** What follows FROM: each column under its alias, and {@link #IN_FOCUS}. */
    String rows() {
        return IntStream.range(0, columns.size())
                .mapToObj(i -> SqlQuoting.identifier(columns.get(i).name()) + " AS " + alias(i) + ", ")
                .collect(joining(
                        "",
                        "(SELECT ",
                        focus.map(condition -> "toUInt8(if(" + condition.sql() + ", 1, 0))")
                                        .orElse("0") + " AS " + IN_FOCUS + " FROM " + subquery() + ")"));
    }

    List<String> oneRow(String select) {
        TextResult result = new TextResult();
        ReadOutcome outcome = read.around(select, parameters).readUnchecked(result);
        if (result.rows().isEmpty()) {
            throw cutShort();
        }
        notes.addAll(outcome.notes());
        timeZone = outcome.timeZone();
        return result.rows().get(0);
    }

    static UserException cutShort() {
        return new UserException("A limit of the login stopped the read, so there is no summary. Narrow the query.");
    }

    /** The checks explain an empty result only once they have seen it. */
    List<String> notes(boolean isEmpty) {
        List<String> checks = isEmpty
                ? read.run(ResultForm.JSON, rows -> rows.read(1, DiscardingSink.ROWS))
                        .notes()
                : read.notesWithoutRunning();
        return Stream.concat(checks.stream(), notes.stream()).toList();
    }

    private String subquery() {
        return "(" + read.statement().text() + "\n)";
    }
}
