package io.clickhousex.testing;

import io.clickhousex.core.Requester;
import io.clickhousex.core.VerifiedIdentity;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Tables on {@link TestCluster} for the logins that work in mapped roles, and callers to read them. */
public final class StaffTables {
    public static final String ROLE_MAP = "europe=eu, america=us, Ann@Example.com=hr";

    static {
        TestCluster.shared()
                .onEveryNode(
                        "CREATE DATABASE staff",
                        "CREATE DATABASE pay",
                        "CREATE TABLE staff.sales (region String) ENGINE = MergeTree ORDER BY region",
                        "INSERT INTO staff.sales VALUES ('eu'), ('us'), ('us')",
                        "CREATE TABLE pay.notes (text String) ENGINE = MergeTree ORDER BY text",
                        "CREATE TABLE staff.everywhere AS staff.sales ENGINE = Distributed(shards, staff, sales)",
                        "CREATE TABLE staff.trusted AS staff.sales ENGINE = Distributed(with_secret, staff, sales)",
                        "CREATE TABLE staff.two_hops AS staff.sales ENGINE = Distributed(with_secret, staff, everywhere)",
                        "CREATE VIEW staff.seen AS SELECT * FROM staff.everywhere",
                        "CREATE VIEW staff.counted AS SELECT (SELECT count() FROM staff.seen) AS n",
                        "CREATE VIEW staff.of_region AS SELECT * FROM staff.everywhere WHERE region = {region:String}",
                        "CREATE VIEW staff.nearby AS SELECT * FROM staff.sales",
                        "CREATE TABLE staff.merged AS staff.sales ENGINE = Merge(staff, '^(sales|seen)$')",
                        "CREATE TABLE staff.merged_nearby AS staff.sales ENGINE = Merge(REGEXP('^staff$'), '^(sales|nearby)$')",
                        "CREATE TABLE staff.proxied AS cluster(shards, staff.sales)",
                        "CREATE TABLE staff.source AS staff.sales ENGINE = Null",
                        "CREATE MATERIALIZED VIEW staff.fed TO staff.everywhere AS SELECT * FROM staff.source");
    }

    private StaffTables() {}

    /** For a login of {@code cluster-roles.xml}. */
    public static String dsn(String login) {
        return TestCluster.shared().dsn().replace("//" + Login.ADMIN.user() + ":", "//" + login + ":");
    }

    /** One who has signed in, with a verified address at example.com. */
    public static Requester person(String name, String... groups) {
        var identity = new VerifiedIdentity(
                new Requester.Subject("https://issuer.test", "id-" + name),
                Optional.of(name + "@example.com"),
                Set.of(groups),
                Set.of());
        return new Requester(true, Optional.of(identity), true, Map.of());
    }
}
