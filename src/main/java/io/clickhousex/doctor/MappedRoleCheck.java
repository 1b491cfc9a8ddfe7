package io.clickhousex.doctor;

import io.clickhousex.catalog.ShardRoleCheck;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.clickhouse.Gateways;
import io.clickhousex.config.Profile;
import io.clickhousex.config.setting.RoleMap;
import io.clickhousex.core.CallContext;
import io.clickhousex.core.UserException;
import io.clickhousex.sql.Guard;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Finds where a profile's {@code role_map} does not decide what a caller may do. */
record MappedRoleCheck(Gateways gateways, Profile profile) {
    /** The profile is examined in all its roles at once, so that one which the login lacks is a failure. */
    static ConnectionOutcome run(Gateways gateways, Profile profile, RoleMap map) {
        if (map.allRoles().isEmpty()) {
            return new ConnectionOutcome.Failed("role_map gives no role to anybody, so every call is refused.");
        }
        ConnectionOutcome outcome = ProfileCheck.run(gateways.inRoles(profile, map.allRoles()));
        if (!(outcome instanceof ConnectionOutcome.Connected connected)) {
            return outcome;
        }
        MappedRoleCheck check = new MappedRoleCheck(gateways, profile);
        Set<String> warnings = new LinkedHashSet<>(connected.warnings());
        warnings.addAll(check.inRoles(map.allRoles(), MappedRoleCheck::ownRights));
        map.allRoles()
                .forEach(role -> warnings.addAll(check.inRoles(List.of(role), ShardRoleCheck::unreachedClusters)));
        return new ConnectionOutcome.Connected(
                connected.version(),
                connected.latencyMillis(),
                connected.database(),
                connected.protections(),
                List.copyOf(warnings),
                connected.cluster());
    }

    private List<String> inRoles(List<String> roles, Function<GatewayCall, List<String>> check) {
        try (GatewayCall call = gateways.inRoles(profile, roles).beginVetted(CallContext.detached())) {
            return check.apply(call);
        } catch (UserException failure) {
            return List.of("In the role " + String.join(", ", roles) + ": " + failure.getMessage());
        }
    }

    private static List<String> ownRights(GatewayCall call) {
        List<String> warnings = new ArrayList<>();
        List<String> direct = call.text(Guard.internal("SHOW GRANTS", Map.of()))
                .lines()
                .filter(LoginGrants::givesPrivileges)
                .toList();
        if (!direct.isEmpty()) {
            warnings.add(
                    "Every caller has the rights that are granted to the login directly, whatever their role. Move these to roles: "
                            + String.join("; ", direct));
        }
        if (call.profile().allowsWrites()
                && !call.text(Guard.internal("SELECT length(defaultRoles())", Map.of()))
                        .equals("0")) {
            warnings.add(
                    "A view that a caller creates with the login as its definer reads in the login's default roles. Give the login DEFAULT ROLE NONE.");
        }
        return warnings;
    }
}
