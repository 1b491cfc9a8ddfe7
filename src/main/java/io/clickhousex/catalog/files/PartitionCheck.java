package io.clickhousex.catalog.files;

import io.clickhousex.clickhouse.rows.ResultColumn;
import io.clickhousex.sql.rules.FormatSettings;
import java.util.List;
import java.util.Map;

/** A folder named like {@code year=2026} adds a column, which hides one of that name in the file. */
final class PartitionCheck {
    private PartitionCheck() {}

    static List<FileFinding> of(DataFile file) {
        if (!file.path().contains("=")) {
            return List.of();
        }
        // The format One reads nothing, so it shows what the folders add under the settings in force.
        List<String> added = file.readAs(List.of("One")).columnsOrNone(Map.of()).stream()
                .map(ResultColumn::name)
                .filter(file::liesUnder)
                .toList();
        if (added.isEmpty()) {
            return List.of();
        }
        return file.readAs(file.argumentsWith("auto")).columnsOrNone(Map.of(FormatSettings.PARTITIONS, "0")).stream()
                .map(ResultColumn::name)
                .filter(added::contains)
                .map(name -> file.inColumn(
                        name,
                        "comes from the folder's name, not"
                                + " from the file's own column. For that, add SETTINGS " + FormatSettings.PARTITIONS
                                + " = 0"))
                .toList();
    }
}
