package io.clickhousex.advice.errors.text;

/**
 * A mend that names a part of the query and what to write in its place.
 *
 * @param with empty where only the remark helps
 */
public record Replacement(String old, String with, String remark) {
    public Replacement(String old, String with) {
        this(old, with, "");
    }

    @Override
    public String toString() {
        return with.isEmpty() ? remark : ("Replace `" + old + "` with `" + with + "`. " + remark).strip();
    }
}
