package io.clickhousex.core;

/** A piece of advice that must be put otherwise to a user who has no DSN. */
public enum MessageTerm {
    LOGIN("the user and password in the DSN; write @ : / ? # % in them as %40 %3A %2F %3F %23 %25"),
    HOST("the name in the DSN"),
    ADDRESS("the DSN"),
    SCHEME("the scheme"),
    TLS("https"),
    VERIFICATION("verify=true"),
    TURN_TLS_OFF("Use http://"),
    REMOVE_SETTINGS("Remove it; settings belong in the profile's DSN"),
    REMOVE_OTHER_SETTING("Others belong in the profile's DSN"),
    NAME_DATABASE("Pass the database argument"),
    /** A folder follows. */
    QUERY_FILES_IN("To query them use chdb://?files="),
    CHOOSE_EMPTY_FOLDER("for a database name an empty folder");

    final String ours;

    MessageTerm(String ours) {
        this.ours = ours;
    }
}
