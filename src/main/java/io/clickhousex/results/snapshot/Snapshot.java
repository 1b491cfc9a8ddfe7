package io.clickhousex.results.snapshot;

import java.nio.file.Path;

/** A whole result on disk. */
public record Snapshot(String id, Path path) {}
