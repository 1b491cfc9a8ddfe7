package io.clickhousex.context.folder;

import org.apache.commons.lang3.StringUtils;

/** Where something is written. Line 0 stands for a folder, a table or a view, which has no lines. */
public record SourceLine(String file, int line) {
    public SourceLine at(int other) {
        return new SourceLine(file, other);
    }

    SourceLine atOffset(String text, int offset) {
        return at(1 + StringUtils.countMatches(text.substring(0, offset), '\n'));
    }

    /** One line, in the form that editors and CI turn into a link. */
    public String say(String message) {
        return (this + ": " + message).replaceAll("\\p{Cc}+", " ");
    }

    @Override
    public String toString() {
        return line == 0 ? file : file + ":" + line;
    }
}
