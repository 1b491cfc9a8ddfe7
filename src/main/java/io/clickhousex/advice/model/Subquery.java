package io.clickhousex.advice.model;

import io.clickhousex.sql.lex.DataType;

/** A scalar subquery, or the select or table after IN or EXISTS. */
public record Subquery(Relation relation, DataType type) implements Expression {}
