package io.clickhousex.query;

import java.util.List;

/** What a writer made of a read, and the notes on it, worst first. */
public record CheckedResult<T>(T written, List<String> notes) {}
