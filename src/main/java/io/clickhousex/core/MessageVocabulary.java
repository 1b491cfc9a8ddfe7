package io.clickhousex.core;

/** What the user calls the things that a message asks them to change. The defaults are our own names. */
public interface MessageVocabulary {
    MessageVocabulary OURS = new MessageVocabulary() {};

    /** A variable, a profile's field or a DSN's option, given by our name for it. */
    default String setting(String name) {
        return name;
    }

    /** A DSN's option at the start of a sentence. */
    default String dsnOption(String name) {
        return "The DSN's " + name;
    }

    default String term(MessageTerm term) {
        return term.ours;
    }
}
