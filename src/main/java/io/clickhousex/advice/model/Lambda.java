package io.clickhousex.advice.model;

import java.util.List;

/** A function that is passed to another. Its parameters are columns whose source is its id. */
public record Lambda(List<Expression> parameters, Expression body) implements Expression {}
