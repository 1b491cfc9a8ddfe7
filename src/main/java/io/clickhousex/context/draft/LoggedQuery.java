package io.clickhousex.context.draft;

import io.clickhousex.advice.BestEffort;
import io.clickhousex.advice.check.CheckedQuery;
import io.clickhousex.advice.tree.QueryTree;
import io.clickhousex.catalog.Catalog;
import io.clickhousex.catalog.CatalogRow;
import io.clickhousex.catalog.TableInfo;
import io.clickhousex.clickhouse.Gateway;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.core.CallContext;
import io.clickhousex.sql.Guard;
import io.clickhousex.sql.ReadStatement;
import io.clickhousex.sql.TableReferences;
import io.clickhousex.sql.lex.SqlQuoting;
import io.clickhousex.sql.lex.TableName;
import io.clickhousex.sql.lex.TablePositions;
import io.clickhousex.sql.lex.Tokens;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The selects of the query log that differ only in their literals.
 *
 * @param sql the commonest of them, with each table's database
 * @param samples some of the texts that ran
 * @param tree empty if the server gives none
 */
record LoggedQuery(String sql, long runs, List<String> samples, List<TableInfo> tables, Optional<QueryTree> tree) {
    static final int DAYS = 30;

    /** It leaves out this server's own probes and look-ups. */
    private static final String SHAPES = """
        SELECT count() AS runs, current_database, any(tables) AS read_tables, groupArraySample(20, 1)(query) AS samples
        FROM system.query_log
        WHERE type = 'QueryFinish' AND query_kind = 'Select' AND is_initial_query AND event_date > today() - {days:UInt16}
          AND length(query) < 8000 AND NOT multiSearchAny(query, ['mcp-clickhousex probe', 'formatRowNoNewline'])
          AND hasAny(databases, {databases:Array(String)})
        GROUP BY normalized_query_hash, current_database
        ORDER BY runs DESC, normalized_query_hash LIMIT 200""";

    /** The most repeated first. Throws a {@link UserException} if the login cannot read the log. */
    static List<LoggedQuery> all(Gateway gateway, List<TableName> tables) {
        List<CatalogRow> shapes;
        try (GatewayCall call = gateway.beginVetted(CallContext.detached())) {
            shapes = CatalogRow.all(
                    call,
                    SHAPES,
                    Map.of(
                            "days",
                            DAYS,
                            "databases",
                            tables.stream()
                                    .flatMap(table -> Stream.of(table.database(), SqlQuoting.name(table.database())))
                                    .distinct()
                                    .toList()));
        }
        return shapes.stream()
                .flatMap(shape -> BestEffort.quietly(() -> Optional.of(of(gateway, shape))).stream())
                .filter(query -> !query.tables().isEmpty())
                .toList();
    }

    private static LoggedQuery of(Gateway gateway, CatalogRow shape) {
        List<String> samples = shape.texts("samples");
        String commonest =
                Collections.max(samples, Comparator.comparingInt(text -> Collections.frequency(samples, text)));
        try (GatewayCall call = gateway.beginVetted(CallContext.detached())) {
            ReadStatement select = Guard.select(
                    qualified(commonest, shape.text("current_database"), shape.texts("read_tables")),
                    Map.of(),
                    new Catalog(call));
            CheckedQuery query = new CheckedQuery(call, select, Optional.empty());
            return new LoggedQuery(
                    select.text(),
                    shape.number("runs"),
                    samples,
                    query.reached().tables(),
                    query.treeIfAny());
        }
    }

    private static String qualified(String sql, String database, List<String> read) {
        Tokens tokens = Tokens.of(sql, Map.of());
        BitSet positions = TablePositions.in(tokens);
        List<TableName> named = TableReferences.in(tokens).tables();
        StringBuilder text = new StringBuilder(sql);
        for (int i = positions.length() - 1; i >= 0; i = positions.previousSetBit(i - 1)) {
            if (tokens.isName(i)
                    && tokens.lastPart(i) == i
                    && named.contains(TableName.at(tokens, i))
                    && read.contains(new TableName(database, tokens.value(i)).toString())) {
                text.insert(tokens.start(i), SqlQuoting.name(database) + ".");
            }
        }
        return text.toString();
    }

    /** Those of its runs that had this literal, as far as the samples tell. */
    double runsWith(String literal) {
        Pattern whole = Pattern.compile("(?<![\\w.])" + Pattern.quote(literal) + "(?![\\w.])");
        return (double) runs * samples.stream().filter(whole.asPredicate()).count() / samples.size();
    }
}
