package io.clickhousex.advice.model;

/** An item of ORDER BY. */
public record SortKey(Expression value, boolean descending, boolean nullsFirst) {}
