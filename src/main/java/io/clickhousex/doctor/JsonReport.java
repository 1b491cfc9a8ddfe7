package io.clickhousex.doctor;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.clickhousex.core.Json;

/** The report for programs. */
public final class JsonReport {
    private JsonReport() {}

    public static String of(DoctorReport report) {
        ObjectNode root = Json.MAPPER.createObjectNode().put("ok", report.isOk());
        root.putPOJO("warnings", report.warnings());
        ArrayNode profiles = root.putArray("profiles");
        report.profiles().forEach(checkup -> fill(profiles.addObject(), checkup));
        report.signIn().ifPresent(signIn -> {
            ObjectNode node =
                    root.putObject("sign_in").put("status", signIn.error().isPresent() ? "failed" : "ok");
            signIn.error().ifPresent(error -> node.put("error", error));
            node.putPOJO("warnings", signIn.warnings()).putPOJO("settings", signIn.facts());
        });
        if (report.context().isPresent()) {
            root.putObject("context")
                    .putPOJO("faults", report.context().get().faults())
                    .putPOJO("remarks", report.context().get().remarks());
        }
        return root.toPrettyString();
    }

    private static void fill(ObjectNode profile, DoctorReport.Checkup checkup) {
        profile.put("name", checkup.name());
        if (checkup.outcome() instanceof ConnectionOutcome.Connected connected) {
            profile.put("status", "ok")
                    .put("version", connected.version())
                    .put("latency_ms", connected.latencyMillis())
                    .putPOJO("warnings", connected.warnings());
            connected.cluster().ifPresent(cluster -> fill(profile.putObject("cluster"), cluster));
            ObjectNode protections = profile.putObject("protections");
            for (Protection protection : connected.protections()) {
                protections
                        .putObject(protection.name().replace(' ', '_'))
                        .put("by", protection.by().label())
                        .put("detail", protection.detail());
            }
        } else if (checkup.outcome() instanceof ConnectionOutcome.Failed failed) {
            profile.put("status", "failed").put("error", failed.error());
        } else if (checkup.outcome() instanceof ConnectionOutcome.Reachable) {
            profile.put("status", "reachable");
        } else {
            profile.put("status", "unused");
        }
        ObjectNode settings = profile.putObject("settings");
        for (ShownSetting setting : checkup.settings()) {
            settings.putObject(setting.name()).put("value", setting.value()).put("source", setting.source());
        }
        profile.putPOJO("least_privilege", checkup.leastPrivilege());
    }

    private static void fill(ObjectNode json, ClusterFindings cluster) {
        json.put("node", cluster.node()).put("status_covers", cluster.status()).putPOJO("nodes", cluster.nodes());
        ArrayNode tables = json.putArray("distributed_tables");
        cluster.distributedTables()
                .forEach(table -> tables.addObject()
                        .put("name", table.name())
                        .put("cluster", table.cluster())
                        .put("local_table", table.localTable()));
        json.putPOJO("missing_grants", cluster.grants());
    }
}
