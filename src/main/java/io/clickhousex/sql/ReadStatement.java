package io.clickhousex.sql;

import io.clickhousex.sql.lex.EagerSubqueries;
import io.clickhousex.sql.lex.Tokens;
import io.clickhousex.sql.rules.ReadKind;
import io.clickhousex.sql.rules.ReadKindRule;
import io.clickhousex.sql.settings.AllowedSetting;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.stream.Stream;

/** A statement that only reads, and only inside the database. */
public final class ReadStatement implements Statement {
    /** They bind the caller's own result and plan, and so no select that is derived from this one. */
    private static final List<AllowedSetting> OF_RESULT = List.of(
            AllowedSetting.MAX_RESULT_ROWS,
            AllowedSetting.RESULT_OVERFLOW_MODE,
            AllowedSetting.FORCE_DATA_SKIPPING_INDICES,
            AllowedSetting.FORCE_OPTIMIZE_PROJECTION);

    /** With a limit on rows read, the engine would not even plan a query that passes it. */
    private static final List<AllowedSetting> OF_RUN = List.of(
            AllowedSetting.MAX_RESULT_ROWS, AllowedSetting.RESULT_OVERFLOW_MODE, AllowedSetting.MAX_ROWS_TO_READ);

    public static final Map<String, String> PAST_DEAD_NODES = Map.of(
            "skip_unavailable_shards", "1", "handshake_timeout_ms", "1500", "connections_with_failover_max_tries", "1");

    private final String text;
    private final Map<String, String> parameters;
    private final ReadKind kind;
    private final boolean formatDropped;
    private final Map<String, String> settings;
    private final Optional<ScanLimit> scanLimit;
    private final Map<String, String> session;
    private final List<FileRereading> rereadings;
    private final List<InputTable> inputs;

    ReadStatement(
            String text,
            Map<String, String> parameters,
            ReadKind kind,
            boolean formatDropped,
            Map<String, String> settings) {
        this(text, parameters, kind, formatDropped, settings, Optional.empty(), Map.of(), List.of(), List.of());
    }

    private ReadStatement(
            String text,
            Map<String, String> parameters,
            ReadKind kind,
            boolean formatDropped,
            Map<String, String> settings,
            Optional<ScanLimit> scanLimit,
            Map<String, String> session,
            List<FileRereading> rereadings,
            List<InputTable> inputs) {
        this.inputs = inputs;
        this.rereadings = rereadings;
        this.scanLimit = scanLimit;
        this.session = session;
        this.settings = Map.copyOf(settings);
        this.text = text;
        this.parameters = Map.copyOf(parameters);
        this.kind = kind;
        this.formatDropped = formatDropped;
    }

    @Override
    public String text() {
        return text;
    }

    @Override
    public Map<String, String> parameters() {
        return parameters;
    }

    public ReadKind kind() {
        return kind;
    }

    /** Whether the caller's text ended in a FORMAT clause, which {@link #text} leaves out. */
    public boolean formatDropped() {
        return formatDropped;
    }

    /** What the caller's closing SETTINGS clause gave, which {@link #text} leaves out. Names are in lower case, and a flag is 0 or 1. */
    public Map<String, String> settings() {
        return settings;
    }

    /** The value of one of the caller's limits. */
    public Optional<Long> limit(AllowedSetting count) {
        return Optional.ofNullable(settings.get(count.key())).map(Long::valueOf);
    }

    /** This select under EXPLAIN. */
    public ReadStatement explain(ExplainKind how) {
        if (kind != ReadKind.SELECT) {
            throw new IllegalStateException("Only a select can be explained, not " + kind);
        }
        return new ReadStatement(
                        how.prefix() + " " + text,
                        parameters,
                        ReadKind.EXPLAIN,
                        formatDropped,
                        without(how == ExplainKind.ANALYZE ? OF_RESULT : OF_RUN))
                .with(inputs);
    }

    /** The names and types of this select's columns. */
    public ReadStatement describe() {
        // DESCRIBE heeds the settings of a file's format only in a subquery.
        String select = rereadings.isEmpty() ? text : "SELECT * FROM (" + text + "\n)";
        return new ReadStatement("DESCRIBE (" + select + "\n)", parameters, ReadKind.DESCRIBE, false, without(OF_RUN))
                .with(inputs);
    }

    /** The select that sending this would run: itself, or the one under EXPLAIN ANALYZE. */
    public Optional<ReadStatement> selectToRun() {
        if (kind != ReadKind.EXPLAIN) {
            return kind == ReadKind.SELECT ? Optional.of(this) : Optional.empty();
        }
        Tokens tokens = Tokens.of(text, parameters);
        return tokens.is(1, "ANALYZE")
                ? Optional.of(select(text.substring(tokens.start(ReadKindRule.explained(tokens)))))
                : Optional.empty();
    }

    /** The subqueries that the engine may run while it plans this, innermost first. */
    public List<ReadStatement> eagerSubqueries(int most) {
        return EagerSubqueries.in(text, Tokens.of(text, parameters))
                .limit(most)
                .map(this::select)
                .toList();
    }

    public Optional<ScanLimit> scanLimit() {
        return scanLimit;
    }

    /** The limit holds for the statement returned, and not for those derived from it. */
    public ReadStatement within(ScanLimit limit) {
        return new ReadStatement(
                text, parameters, kind, formatDropped, settings, Optional.of(limit), session, rereadings, inputs);
    }

    /** For a look at every node, which reports by itself those that are missing. The login must be free to change these settings. */
    public ReadStatement pastDeadNodes() {
        return inSession(PAST_DEAD_NODES);
    }

    /** The URL parameters of the server session that this runs in, if any. */
    public Map<String, String> session() {
        return session;
    }

    ReadStatement inSession(Map<String, String> urlParameters) {
        return new ReadStatement(
                text, parameters, kind, formatDropped, settings, scanLimit, urlParameters, rereadings, inputs);
    }

    /** How each file is read, once one of them is read otherwise than the caller wrote. */
    public List<FileRereading> rereadings() {
        return rereadings;
    }

    ReadStatement rereading(String newText, List<FileRereading> files) {
        return new ReadStatement(
                newText, parameters, kind, formatDropped, settings, scanLimit, session, List.copyOf(files), inputs);
    }

    @Override
    public List<InputTable> inputs() {
        return inputs;
    }

    /** The same, with these tables too. They go with every statement that is derived from it and names them. */
    public ReadStatement with(List<InputTable> more) {
        return more.isEmpty() ? this : withInputs(Stream.concat(inputs.stream(), more.stream()));
    }

    /** For a statement that is only analysed, and so needs no more of its inputs than their columns. */
    public ReadStatement withEmptyInputs() {
        return inputs.isEmpty() ? this : withInputs(inputs.stream().map(InputTable::withoutRows));
    }

    private ReadStatement withInputs(Stream<InputTable> all) {
        return new ReadStatement(
                text, parameters, kind, formatDropped, settings, scanLimit, session, rereadings, all.toList());
    }

    /** The same for a statement that may need only some of them, which spares sending the others. */
    public ReadStatement withThoseNamed(List<InputTable> offered) {
        return with(offered.stream()
                .filter(input -> InputTable.isNamedIn(this, input.name()))
                .toList());
    }

    /** A text on this statement, with the caller's own words for the tables that we named. */
    public String inCallersWords(String message) {
        String worded = message;
        for (InputTable input : inputs) {
            worded = input.name().startsWith("_")
                    ? worded.replaceAll("\\b" + input.name() + "\\b", Matcher.quoteReplacement(input.label()))
                    : worded;
        }
        return worded;
    }

    /** The rows of this select, under the very names that {@link #describe} gives their columns. */
    public ReadStatement asSubquery() {
        return rereading("SELECT * FROM (" + text + "\n)", rereadings);
    }

    /** Another select that is made from parts of this one. */
    ReadStatement select(String part) {
        return select(part, parameters);
    }

    ReadStatement select(String part, Map<String, String> bound) {
        return new ReadStatement(part, bound, ReadKind.SELECT, false, without(OF_RESULT)).withThoseNamed(inputs);
    }

    private Map<String, String> without(List<AllowedSetting> dropped) {
        Map<String, String> kept = new HashMap<>(settings);
        dropped.forEach(setting -> kept.remove(setting.key()));
        return kept;
    }
}
