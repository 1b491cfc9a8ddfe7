package io.clickhousex.clickhouse;

/** What the server reports of a write that it completed. */
public record WriteOutcome(long rows, long bytes, String queryId) {}
