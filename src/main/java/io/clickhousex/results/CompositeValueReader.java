package io.clickhousex.results;

import io.clickhousex.clickhouse.rows.TsvReader;

/** A cursor over an array, a map or a tuple as ClickHouse prints it. */
final class CompositeValueReader {
    private final String text;
    private int position;

    CompositeValueReader(String text) {
        this.text = text;
    }

    boolean take(char expected) {
        boolean found = text.charAt(position) == expected;
        position += found ? 1 : 0;
        return found;
    }

    /** Passes the comma before the next item, or the closing bracket. */
    boolean hasItemBefore(char closing) {
        return take(',') || !take(closing);
    }

    boolean atString() {
        return text.charAt(position) == '\'';
    }

    String string() {
        StringBuilder value = new StringBuilder();
        for (position++; !take('\''); position++) {
            if (take('\\')) {
                // \x is ours, for a byte that is not UTF-8, and stays.
                char letter = text.charAt(position);
                value.append(letter == 'x' ? "\\" : "").append(TsvReader.unescaped(letter));
            } else {
                value.append(text.charAt(position));
            }
        }
        return value.toString();
    }

    /** An unquoted value, with any brackets of its own. */
    String word() {
        int start = position;
        int depth = 0;
        while (position < text.length() && (depth > 0 || ",:])}".indexOf(text.charAt(position)) < 0)) {
            if (atString()) {
                var unused = string();
            } else {
                char next = text.charAt(position++);
                depth += "[({".indexOf(next) >= 0 ? 1 : "])}".indexOf(next) >= 0 ? -1 : 0;
            }
        }
        if (position == start) {
            throw new IllegalStateException("ClickHouse printed a value in an unknown form");
        }
        return text.substring(start, position);
    }

    /** A map's key as text. Passes the colon. */
    String key() {
        String key = atString() ? string() : word();
        position++;
        return key;
    }
}
