package io.clickhousex.context.search;

/** Text that a topic can find. Its title counts for more than its body. */
public record TopicPassage(String title, String body, WordSet titleWords, WordSet bodyWords) {
    /** The keywords are searched like the body, but not shown. */
    public static TopicPassage of(String title, String body, String keywords) {
        return new TopicPassage(title, body, WordSet.of(title), WordSet.of(body + " " + keywords));
    }
}
