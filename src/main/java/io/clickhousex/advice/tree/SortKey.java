package io.clickhousex.advice.tree;

/** An item of ORDER BY. */
public record SortKey(Expression value, boolean descending, boolean nullsFirst) {}
