package io.clickhousex.advice.tuning;

import java.util.List;

/**
 * A change with its measured gain.
 *
 * @param rival of the proposals that share this text, only the best is given
 * @param worth from 0 to 1: the share of the workload's reading that it saves, or half the share of the table's size
 */
record TuningProposal(String rival, double worth, String gain, List<String> statements) {
    String text() {
        return gain + " SQL: " + String.join("; ", statements);
    }

    static TuningProposal ofSpace(
            ReviewedTable table, String rival, double bytes, String gain, List<String> statements) {
        return new TuningProposal(rival, bytes / table.bytes() / 2, gain, statements);
    }
}
