package io.clickhousex.advice.errors;

import io.clickhousex.advice.errors.failed.ErrorKind;
import io.clickhousex.advice.errors.failed.FailedQuery;
import java.util.Optional;
import java.util.regex.Pattern;

/** A query that ran out of memory. */
public final class MemoryLimit implements ErrorKind {

    private static final int MEMORY_LIMIT_EXCEEDED = 241;
    private static final Pattern MAXIMUM = Pattern.compile("maximum: ([\\d.]+ \\w+)");

    @Override
    public Optional<String> explain(FailedQuery failed) {
        if (!failed.error().is(MEMORY_LIMIT_EXCEEDED)) {
            return Optional.empty();
        }
        String text = failed.error().text();
        String limit = failed.error()
                .find(MAXIMUM)
                .map(size -> " (limit " + size + ")")
                .orElse("");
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
        return Optional.of((shared ? "The memory shared with other queries ran out" : "The query ran out of memory")
                + limit + ". " + mend);
    }
}
