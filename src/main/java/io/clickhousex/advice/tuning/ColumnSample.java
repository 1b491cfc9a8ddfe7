package io.clickhousex.advice.tuning;

import static java.util.stream.Collectors.joining;

import io.clickhousex.catalog.CatalogRow;
import io.clickhousex.catalog.CompactText;
import io.clickhousex.catalog.describe.SampleSource;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.config.setting.ProfileSettings;
import io.clickhousex.sql.lex.DataType;
import io.clickhousex.sql.lex.SqlQuoting;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Estimates from a sample what a table's columns take on disk, as they are or in another form. */
final class ColumnSample {
    private static final long MOST_ROWS = 130_000;
    private static final int MOST_COLUMNS = 40;

    /** The least that the engine compresses at once. */
    private static final int BLOCK_BYTES = 65_536;

    /**
     * A stored column.
     *
     * @param codec its own, or empty
     * @param distinct in the sample
     */
    record StoredColumn(String name, String typeName, String codec, double bytes, long distinct, long sampled) {
        DataType type() {
            return DataType.of(typeName);
        }

        /** Without its NULLs, which are stored apart. */
        String values() {
            return "assumeNotNull(" + SqlQuoting.identifier(name) + ")";
        }
    }

    private final ReviewedTable table;
    private final Set<String> unseen;
    private @Nullable List<StoredColumn> columns;
    private final List<Supplier<Optional<SampleSource>>> ways = new ArrayList<>();

    ColumnSample(ReviewedTable table, Set<String> unseen) {
        this.table = table;
        this.unseen = unseen;
    }

    /** Those large enough to matter, the largest first. */
    List<StoredColumn> largeColumns(GatewayCall call) {
        if (columns == null) {
            columns = table.isWorthSaving((double) table.bytes(), 0) ? measure(call) : List.of();
        }
        return columns;
    }

    /** The size of these values on disk, for a column of the sample. */
    private static String bytes(StoredColumn column, String values, String codec, String rawBytes) {
        String size = "%s / estimateCompressionRatio(%s%s)(%s)";
        String nulls = "isNull(" + SqlQuoting.identifier(column.name) + ")";
        return size.formatted(rawBytes, codec.isEmpty() ? "" : SqlQuoting.literal(codec) + ", ", BLOCK_BYTES, values)
                + (column.type().isNullable() ? " + " + size.formatted("count()", "", BLOCK_BYTES, nulls) : "");
    }

    static String bytes(StoredColumn column, String values, String codec) {
        boolean isText = column.type().is("String") && values.equals(column.values());
        return bytes(
                column, values, codec, isText ? "sum(length(" + values + ") + 1)" : "sum(byteSize(" + values + "))");
    }

    /** Computes each size on the sample, and scales it to the table. */
    List<Double> sizes(GatewayCall call, List<String> sizes) {
        if (sizes.isEmpty()) {
            return List.of();
        }
        CatalogRow row = ask(call, sizes);
        return IntStream.range(0, sizes.size()).mapToObj(i -> scaled(row, i)).toList();
    }

    private List<StoredColumn> measure(GatewayCall call) {
        // Compact parts keep no size for each column.
        boolean areSizesKnown = table.columns().stream()
                        .mapToLong(column -> column.number("bytes"))
                        .sum()
                >= 0.9 * table.bytes();
        List<StoredColumn> all = table.columns().stream()
                .filter(column -> !column.text("default_kind").matches("ALIAS|EPHEMERAL"))
                .map(column -> new StoredColumn(
                        column.text("name"),
                        column.text("type"),
                        column.text("compression_codec").replaceFirst("^CODEC\\((.*)\\)$", "$1"),
                        (double) column.number("bytes"),
                        0,
                        0))
                .filter(column -> !areSizesKnown || table.isWorthSaving(column.bytes, 0.05))
                .filter(column -> areSizesKnown || isPlain(column))
                .toList();
        if (all.size() > MOST_COLUMNS) {
            unseen.add("the sizes of " + (all.size() - MOST_COLUMNS) + " columns: only the first " + MOST_COLUMNS
                    + " were sampled");
        }
        List<StoredColumn> read =
                all.stream().filter(ColumnSample::isPlain).limit(MOST_COLUMNS).toList();
        List<StoredColumn> measured =
                new ArrayList<>(all.stream().filter(column -> !isPlain(column)).toList());
        if (!read.isEmpty()) {
            ways.addAll(SampleSource.of(
                    call,
                    table.info(),
                    read.stream()
                            .map(column -> SqlQuoting.identifier(column.name))
                            .collect(joining(", ")),
                    Map.of(),
                    Math.min(
                            MOST_ROWS,
                            call.profile().get(ProfileSettings.MAX_SCAN_ROWS).orElse(MOST_ROWS))));
            CatalogRow row = ask(
                    call,
                    read.stream()
                            .flatMap(column -> Stream.of(
                                    bytes(column, column.values(), column.codec), "uniq(" + column.values() + ")"))
                            .toList());
            for (int i = 0; i < read.size(); i++) {
                StoredColumn column = read.get(i);
                measured.add(new StoredColumn(
                        column.name,
                        column.typeName,
                        column.codec,
                        areSizesKnown ? column.bytes : scaled(row, 2 * i),
                        row.number("figure " + (2 * i + 1)),
                        row.number("sampled rows")));
            }
        }
        return measured.stream()
                .filter(column -> table.isWorthSaving(column.bytes, 0.05))
                .sorted(Comparator.comparingDouble(StoredColumn::bytes).reversed())
                .toList();
    }

    /** Whether it is stored as one run of values, which is what the estimate compresses. */
    static boolean isPlain(StoredColumn column) {
        DataType type = column.type();
        return !type.contains("LowCardinality", "SimpleAggregateFunction")
                && (type.isNumber() || type.isTemporal() || type.is("String", "FixedString", "UUID", "IPv4", "IPv6"));
    }

    private CatalogRow ask(GatewayCall call, List<String> figures) {

        String list = IntStream.range(0, figures.size())
                .mapToObj(i -> figures.get(i) + " AS `figure " + i + "`")
                .collect(joining(", "));
        SampleSource.Taken taken = SampleSource.take(call, ways, list);
        // To choose the rows costs as much as to read them, so the next question starts with the same.
        ways.add(0, () -> Optional.of(taken.source()));
        CatalogRow row = taken.row();
        if (row.number("sampled rows") == 0) {
            unseen.add("the sizes of columns: the sample held no rows");
        }
        return row;
    }

    private double scaled(CatalogRow row, int figure) {
        return row.json().path("figure " + figure).asDouble() * table.rows() / Math.max(1, row.number("sampled rows"));
    }

    static String wording(ReviewedTable table, StoredColumn column, double bytesAfter) {
        return "it would take " + CompactText.bytes(Math.round(bytesAfter)) + ", not "
                + CompactText.bytes(Math.round(column.bytes)) + ", which saves "
                + CompactText.share(Math.min(table.bytes(), Math.round(column.bytes - bytesAfter)), table.bytes())
                + " of the table.";
    }
}
