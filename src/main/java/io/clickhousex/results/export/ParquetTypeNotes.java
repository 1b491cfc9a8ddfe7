package io.clickhousex.results.export;

import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.clickhouse.login.ParquetTypeSetting;
import io.clickhousex.core.UserException;
import io.clickhousex.results.MiddleTruncation;
import io.clickhousex.sql.ReadStatement;
import io.clickhousex.sql.lex.DataType;
import io.clickhousex.sql.rules.ReadKind;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.SchemaElement;

/** Names the columns that a server has written to Parquet as bare numbers, where the login cannot prevent that. */
final class ParquetTypeNotes {
    private static final List<Loss> LOSSES = List.of(
            new Loss(
                    ParquetTypeSetting.DATE,
                    List.of("Date"),
                    Set.of(ConvertedType.UINT_16),
                    "days since 1970",
                    "toDate32(x)"),
            new Loss(
                    ParquetTypeSetting.DATE_TIME,
                    List.of("DateTime"),
                    Set.of(ConvertedType.UINT_32),
                    "seconds since 1970",
                    "toDateTime64(x, 3)"),
            new Loss(
                    ParquetTypeSetting.ENUM,
                    List.of("Enum8", "Enum16"),
                    Set.of(ConvertedType.INT_8, ConvertedType.INT_16),
                    "enum numbers",
                    "toString(x)"));

    private record Loss(
            ParquetTypeSetting setting, List<String> types, Set<ConvertedType> stored, String meaning, String mend) {
        boolean mayBeIn(Set<ConvertedType> column) {
            return stored.stream().anyMatch(column::contains);
        }

        boolean appliesTo(String columnType) {
            return types.stream().anyMatch(DataType.of(columnType)::contains);
        }
    }

    private ParquetTypeNotes() {}

    /** The server is asked for the query's types only if the file could hold such a column. */
    static List<String> of(GatewayCall call, ReadStatement statement, List<SchemaElement> schema) {
        List<Set<ConvertedType>> stored = columns(schema);
        List<Loss> possible = LOSSES.stream()
                .filter(loss -> !loss.setting().isAvailableTo(call.login())
                        && stored.stream().anyMatch(loss::mayBeIn))
                .toList();
        if (possible.isEmpty() || statement.kind() != ReadKind.SELECT) {
            return List.of();
        }
        List<List<String>> described;
        try {
            described = call.rows(statement.describe());
        } catch (UserException typesUnknown) {
            return List.of("With this login, Parquet may hold dates, times and enums as numbers; .csv keeps them.");
        }
        List<String> notes = new ArrayList<>();
        for (Loss loss : possible) {
            String names = IntStream.range(0, Math.min(described.size(), stored.size()))
                    .filter(i -> loss.mayBeIn(stored.get(i))
                            && loss.appliesTo(described.get(i).get(1)))
                    .mapToObj(i -> described.get(i).get(0))
                    .collect(Collectors.joining(", "));
            if (!names.isEmpty()) {
                notes.add("The file holds " + MiddleTruncation.middle(names, 200) + " as " + loss.meaning()
                        + "; select " + loss.mend() + " instead.");
            }
        }
        return notes;
    }

    /** The schema is a tree in preorder, whose root has a child for each column. */
    private static List<Set<ConvertedType>> columns(List<SchemaElement> schema) {
        Iterator<SchemaElement> elements = schema.iterator();
        List<Set<ConvertedType>> columns = new ArrayList<>();
        for (int left = elements.next().getNum_children(); left > 0; left--) {
            Set<ConvertedType> types = EnumSet.noneOf(ConvertedType.class);
            for (int open = 1; open > 0; open--) {
                SchemaElement element = elements.next();
                open += element.getNum_children();
                if (element.isSetConverted_type()) {
                    types.add(element.getConverted_type());
                }
            }
            columns.add(types);
        }
        return columns;
    }
}
