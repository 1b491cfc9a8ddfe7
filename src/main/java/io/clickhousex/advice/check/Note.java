package io.clickhousex.advice.check;

/** What a check has to say: the cause, the measured figure and the mend. */
public record Note(Severity severity, String text) {
    /** Worst first. */
    public enum Severity {
        /** The data shows that the result misleads. */
        MEASURED,
        /** The query's structure suggests so, and no probe could tell. */
        POSSIBLE,
        /** How to read the result. These do not count towards the limit on notes. */
        READING_AID
    }

    public static Note measured(String text) {
        return new Note(Severity.MEASURED, text);
    }

    public static Note possible(String text) {
        return new Note(Severity.POSSIBLE, text);
    }

    public static Note readingAid(String text) {
        return new Note(Severity.READING_AID, text);
    }
}
