package io.clickhousex.advice.errors.failed;

import io.clickhousex.advice.BestEffort;
import io.clickhousex.advice.errors.text.SelectBlock;
import io.clickhousex.advice.errors.text.SelectBlock.FromItem;
import io.clickhousex.advice.errors.text.SelectBlock.ListItem;
import io.clickhousex.advice.errors.text.SqlText;
import io.clickhousex.catalog.Catalog;
import io.clickhousex.sql.Guard;
import io.clickhousex.sql.lex.TokenKind;
import io.clickhousex.sql.lex.Tokens;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The columns that each SELECT of a failed query can see, through its subqueries. An unknown type is empty. */
public final class ColumnTypes {
    /** Enough to tell text, numbers, dates and arrays apart in the commonest expressions. */
    private static final Map<String, String> RESULTS = Map.of(
            "(?i)group(Uniq)?Array|array_agg|splitBy\\w+|extractAll|array(Map|Filter|Sort|Distinct|Concat|Slice)|mapKeys|mapValues",
                    "Array",
            "(?i)toString|concat|lower|upper|substring|trim|formatDateTime|JSONExtract(String|Raw)", "String",
            "(?i)(count|sum|avg|uniq)(Exact)?(If)?|length|round|to(Year|Month|Hour|YYYYMM|U?Int\\d+|Float\\d+)\\w{0,6}",
                    "number",
            "(?i)toDate|date|today|toMonday|toStartOf(Week|Month|Quarter|Year)", "Date",
            "(?i)toDateTime|now|toStartOf(Day|Hour|Minute)", "DateTime");

    private final Catalog catalog;
    private final SqlText sql;
    private final Map<String, String> parameters;
    private final Map<FromItem, Map<String, String>> known = new HashMap<>();

    ColumnTypes(Catalog catalog, SqlText sql, Map<String, String> parameters) {
        this.parameters = parameters;
        this.catalog = catalog;
        this.sql = sql;
    }

    /** Types by name, in the source's order. Empty where the columns are not known. */
    public Map<String, String> of(FromItem source) {
        Map<String, String> columns = known.get(source);
        if (columns == null) {
            columns = read(source);
            known.put(source, columns);
        }
        return columns;
    }

    private Map<String, String> read(FromItem source) {
        Map<String, String> columns = new LinkedHashMap<>();
        BestEffort.quietly(() -> source.table().flatMap(catalog::table))
                .ifPresent(table -> table.columns().forEach(column -> columns.put(column.name(), column.type())));
        BestEffort.quietly(() -> source.function().map(this::described))
                .ifPresent(rows -> rows.forEach(row -> columns.put(row.get(0), row.get(1))));
        source.select().ifPresent(select -> {
            for (ListItem item : select.items()) {
                if (item.name().equals("*")) {
                    select.sources().forEach(inner -> columns.putAll(of(inner)));
                } else {
                    columns.put(item.name(), typeOf(select, item.from(), item.to()));
                }
            }
        });
        return columns;
    }

    /** Files, table functions and views with parameters have no columns in the catalogue. */
    private List<List<String>> described(String function) {
        return catalog.call()
                .rows(Guard.select("SELECT * FROM " + function, parameters, catalog)
                        .describe());
    }

    /** Whether a table or a subquery that this SELECT reads has the column. */
    public boolean offers(SelectBlock select, String column) {
        return select.sources().stream().anyMatch(source -> of(source).containsKey(column));
    }

    /** Of the expression between two tokens. As in ClickHouse, an alias comes before a column of its name. */
    public String typeOf(int from, int to) {
        return SelectBlock.around(sql, from)
                .map(select -> select.items().stream()
                        .filter(item -> item.aliased()
                                && to == from + 1
                                && item.name().equals(sql.tokens().value(from))
                                && (from < item.from() || from >= item.to()))
                        .findFirst()
                        .map(item -> typeOf(select, item.from(), item.to()))
                        .orElseGet(() -> typeOf(select, from, to)))
                .orElse("");
    }

    private String typeOf(SelectBlock select, int from, int to) {
        Tokens tokens = sql.tokens();
        int last = Math.min(tokens.lastPart(from), to - 1);
        if (to == from + 1 && !tokens.isName(from)) {
            return tokens.kind(from) == TokenKind.STRING
                    ? "String"
                    : tokens.kind(from) == TokenKind.NUMBER ? "number" : "";
        } else if (sql.isCall(from) && tokens.after(from + 1) == to) {
            return sql.at(from).matches("(?i)min|max|any")
                    ? typeOf(select, from + 2, to - 1)
                    : RESULTS.entrySet().stream()
                            .filter(result -> sql.at(from).matches(result.getKey()))
                            .map(Map.Entry::getValue)
                            .findFirst()
                            .orElse("");
        } else if (tokens.isName(from) && tokens.is(last + 1, '[') && tokens.after(last + 1) == to) {
            String whole = typeOf(select, from, last + 1);
            return whole.matches("(Array|Map)\\(.*") ? whole.replaceFirst("^(Array\\(|Map\\(.*?, )(.*)\\)$", "$2") : "";
        }
        return last + 1 != to
                ? ""
                : select.sources().stream()
                        .filter(source -> last == from || source.name().equals(tokens.value(last - 2)))
                        .flatMap(source -> Stream.ofNullable(of(source).get(tokens.value(last))))
                        .findFirst()
                        .orElse("");
    }

    /** Without LowCardinality and Nullable, which make no difference to a mend. */
    public static String bare(String type) {
        return type.replaceFirst("^LowCardinality\\((.*)\\)$", "$1").replaceFirst("^Nullable\\((.*)\\)$", "$1");
    }
}
