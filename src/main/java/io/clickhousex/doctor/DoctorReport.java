package io.clickhousex.doctor;

import java.util.List;

/** What the doctor found. It holds no secret. */
public record DoctorReport(List<String> warnings, List<Checkup> profiles) {
    public boolean isOk() {
        return profiles.stream().noneMatch(profile -> profile.outcome() instanceof ConnectionOutcome.Failed);
    }

    /**
     * One profile.
     *
     * @param leastPrivilege the statements that create a login for it
     */
    record Checkup(String name, List<ShownSetting> settings, ConnectionOutcome outcome, List<String> leastPrivilege) {}
}
