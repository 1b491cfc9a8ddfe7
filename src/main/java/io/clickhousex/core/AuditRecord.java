package io.clickhousex.core;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a call did, for its audit line and its reply. Only {@link #sent} is called from other threads than the call's own. */
public final class AuditRecord {
    private @Nullable String profile;
    private @Nullable String login;
    private @Nullable String queryId;
    private @Nullable Long rows;
    private @Nullable String warning;
    private boolean askedFor;
    private final List<String> inputProfiles = new ArrayList<>();

    public void used(String profileName) {
        profile = profileName;
    }

    /** ClickHouse has accepted the caller's own login. */
    public void loggedIn(String user) {
        login = user;
    }

    /** A statement whose result the caller asked for stands for the call, rather than the lookups around it. */
    public synchronized void sent(String id, boolean isAskedFor) {
        if (isAskedFor || !askedFor) {
            queryId = id;
            askedFor = isAskedFor;
            rows = null;
        }
    }

    /** Rows of this other profile were read for the call. */
    public void tookInput(String profileName) {
        inputProfiles.add(profileName);
    }

    public void counted(long count) {
        rows = count;
    }

    /** Something that the caller must hear, however the call ends. */
    public void warn(String text) {
        warning = text;
    }

    public Optional<String> warning() {
        return Optional.ofNullable(warning);
    }

    public Optional<String> login() {
        return Optional.ofNullable(login);
    }

    public ObjectNode addTo(ObjectNode line) {
        inputProfiles.forEach(source -> line.withArrayProperty("input_profiles").add(source));
        return line.put("profile", profile).put("query_id", queryId).put("rows", rows);
    }
}
