package io.clickhousex.doctor;

import java.util.List;

/** What the doctor found. It holds no secret. */
public record Report(List<String> warnings, List<Checkup> profiles) {
    public boolean isOk() {
        return profiles.stream().noneMatch(profile -> profile.outcome() instanceof Outcome.Failed);
    }

    /**
     * One profile.
     *
     * @param leastPrivilege the statements that create a login for it
     */
    record Checkup(String name, List<ShownSetting> settings, Outcome outcome, List<String> leastPrivilege) {}
}
