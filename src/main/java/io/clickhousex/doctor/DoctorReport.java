package io.clickhousex.doctor;

import io.clickhousex.clickhouse.Gateways;
import io.clickhousex.clickhouse.RoleBoundary;
import io.clickhousex.clickhouse.tls.SystemTrust;
import io.clickhousex.config.Config;
import io.clickhousex.config.Profile;
import io.clickhousex.config.dsn.Dsn;
import io.clickhousex.config.input.Environment;
import io.clickhousex.config.setting.ProfileSettings;
import io.clickhousex.context.TeamContext;
import io.clickhousex.context.stale.StaleReport;
import io.clickhousex.core.DaemonThreads;
import io.clickhousex.core.UserException;
import io.clickhousex.doctor.DoctorReport.Checkup;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** What the doctor found. It holds no secret. */
public record DoctorReport(
        List<String> warnings, List<Checkup> profiles, Optional<SignInCheckup> signIn, Optional<StaleReport> context) {
    public boolean isOk() {
        return signIn.flatMap(SignInCheckup::error).isEmpty()
                && (context.isEmpty() || context.get().faults().isEmpty())
                && profiles.stream().noneMatch(profile -> profile.outcome() instanceof ConnectionOutcome.Failed);
    }

    /**
     * One profile.
     *
     * @param leastPrivilege the statements that create a login for it
     */
    record Checkup(String name, List<ShownSetting> settings, ConnectionOutcome outcome, List<String> leastPrivilege) {}

    /** Checks all profiles at once, so that a silent server delays the report by one timeout at most. */
    public static DoctorReport of(Config config) {
        List<Checkup> checkups = examineAll(config);
        boolean hasContext = config.profiles().stream().anyMatch(Profile::hasTeamContext);
        return new DoctorReport(
                config.warnings(),
                checkups,
                SignInCheckup.of(config, SystemTrust.of(Environment.ofProcess())),
                hasContext ? Optional.of(TeamContext.examine(config)) : Optional.empty());
    }

    private static List<Checkup> examineAll(Config config) {
        Executor threads = task -> DaemonThreads.named("doctor").newThread(task).start();
        try (Gateways gateways =
                new Gateways(config, SystemTrust.of(Environment.ofProcess()), () -> RoleBoundary.NONE)) {
            List<CompletableFuture<Checkup>> pending = config.profiles().stream()
                    .map(profile -> CompletableFuture.supplyAsync(() -> examine(profile, gateways), threads))
                    .toList();
            return pending.stream().map(CompletableFuture::join).toList();
        }
    }

    private static Checkup examine(Profile profile, Gateways gateways) {
        if (profile.name().equals(Profile.DEFAULT_NAME)
                && !profile.isConfigured()
                && gateways.profiles().size() > 1) {
            return new Checkup(profile.name(), List.of(), new ConnectionOutcome.Unused(), List.of());
        }
        Dsn dsn;
        try {
            dsn = profile.dsn();
            if (profile.mapsRoles() && profile.isEmbedded()) {
                throw new UserException("An embedded profile has no roles. Remove its role_map.");
            }
        } catch (UserException broken) {
            List<ShownSetting> settings = ShownSetting.all(profile, Optional.empty());
            return new Checkup(profile.name(), settings, new ConnectionOutcome.Failed(broken.getMessage()), List.of());
        }
        ConnectionOutcome outcome = profile.get(ProfileSettings.ROLE_MAP)
                .map(map -> MappedRoleCheck.run(gateways, profile, map))
                .orElseGet(() -> ProfileCheck.run(gateways.of(Optional.of(profile.name()))));
        Optional<String> database = dsn.database()
                .or(() -> outcome instanceof ConnectionOutcome.Connected connected
                        ? connected.database()
                        : Optional.empty());
        return new Checkup(
                profile.name(),
                ShownSetting.all(profile, Optional.of(dsn)),
                outcome,
                profile.isEmbedded() ? List.of() : LeastPrivilege.statements(profile, database.orElse("default")));
    }
}
