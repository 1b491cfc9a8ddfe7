package io.clickhousex.advice.tuning;

import io.clickhousex.advice.plan.ScanBudget;
import io.clickhousex.advice.tuning.ColumnSample.StoredColumn;
import io.clickhousex.catalog.ShardTopology;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.sql.lex.SqlQuoting;
import io.clickhousex.sql.lex.TableName;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Proposes a smaller type for a column, once every stored value is known to survive it. */
final class NarrowTypeAdviser implements TuningAdviser {
    /** The values must be able to grow this many times over. */
    private static final int HEADROOM = 16;

    /** @param fits a condition on one value */
    private record Narrowing(StoredColumn column, String type, String values, String fits) {}

    @Override
    public String subject() {
        return "narrower types";
    }

    @Override
    public void advise(GatewayCall call, TableWorkload workload, Consumer<TuningProposal> proposals) {
        ReviewedTable table = workload.table();
        List<StoredColumn> columns = workload.sample().largeColumns(call).stream()
                .filter(column ->
                        ColumnSample.isPlain(column) && column.codec().isEmpty() && !table.dependsOn(column.name()))
                .toList();
        List<Narrowing> tried =
                columns.stream().flatMap(NarrowTypeAdviser::narrowings).toList();
        List<Double> figures = workload.sample()
                .sizes(
                        call,
                        tried.stream()
                                .flatMap(one -> Stream.of(misfits(one), ColumnSample.bytes(one.column, one.values, "")))
                                .toList());
        Set<StoredColumn> done = new HashSet<>();
        for (int i = 0; i < tried.size(); i++) {
            Narrowing narrowing = tried.get(i);
            StoredColumn column = narrowing.column;
            double bytes = figures.get(2 * i + 1);
            if (figures.get(2 * i) == 0
                    && !done.contains(column)
                    && bytes <= column.bytes() * 2 / 3
                    && table.isWorthSaving(column.bytes() - bytes, 0.05)
                    && workload.measuring(
                                    call,
                                    "whether all of " + SqlQuoting.name(column.name()) + " fits " + narrowing.type,
                                    () -> fitsAll(call, workload, narrowing))
                            .orElse(false)) {
                done.add(column);
                String name = SqlQuoting.name(column.name());
                String type = column.type().isNullable() ? "Nullable(" + narrowing.type + ")" : narrowing.type;
                proposals.accept(TuningProposal.ofSpace(
                        table,
                        name,
                        column.bytes() - bytes,
                        "Narrow " + name + " to " + narrowing.type + ", which all its values fit: "
                                + ColumnSample.wording(table, column, bytes)
                                + (column.type().is("String")
                                        ? " Queries can then no longer treat it as text."
                                        : " A later value beyond that type would wrap around."),
                        table.alterWithFronts("MODIFY COLUMN " + name + " " + type)));
            }
        }
    }

    /** The narrowest first. A number that is new in most rows is an id or a counter, which grows without bound. */
    private static Stream<Narrowing> narrowings(StoredColumn column) {
        String values = column.values();
        String type = column.type().unwrapped().name();
        if (type.equals("String")) {
            return column.distinct() <= column.sampled() / 10
                    ? Stream.empty()
                    : Stream.of("UInt64", "UUID", "IPv4").map(narrow -> {
                        String converted = "to" + narrow + "OrZero(" + values + ")";
                        return new Narrowing(column, narrow, converted, "toString(" + converted + ") = " + values);
                    });
        }
        if (!type.matches("U?Int\\d+") || column.distinct() > column.sampled() / 2) {
            return Stream.empty();
        }
        String family = type.replaceAll("\\d", "");
        return IntStream.of(8, 16, 32)
                .filter(bits -> bits < Integer.parseInt(type.substring(family.length())))
                .mapToObj(bits -> new Narrowing(
                        column,
                        family + bits,
                        "to" + family + bits + "(" + values + ")",
                        "abs(" + values + ") < " + (1L << (family.equals("Int") ? bits - 1 : bits)) / HEADROOM));
    }

    private static String misfits(Narrowing narrowing) {
        return "countIf(isNotNull(" + SqlQuoting.identifier(narrowing.column.name()) + ") AND NOT (" + narrowing.fits
                + "))";
    }

    /** A sample cannot vouch for this, so every shard's rows are read. */
    private static boolean fitsAll(GatewayCall call, TableWorkload workload, Narrowing narrowing) {
        List<TableName> names = workload.table().names();
        workload.table()
                .fronts()
                .forEach(front -> front.asDistributed().ifPresent(new ShardTopology(call)::requireEveryShard));
        String select = "SELECT " + misfits(narrowing) + " FROM " + names.get(names.size() - 1);
        return call.text(ScanBudget.admit(call, FilteredRead.admit(call, select)))
                .equals("0");
    }
}
