package io.clickhousex.testing;

/** How much generated input a test takes. Every build takes the usual amount, and the nightly run the large one. */
public final class RunSize {
    private RunSize() {}

    /** {@code -Dtests.large} picks the large count, and {@code -Dproperty.count} sets any other. */
    public static int count(int usual, int large) {
        return Integer.getInteger("property.count", isLarge() ? large : usual);
    }

    public static boolean isLarge() {
        return Boolean.getBoolean("tests.large");
    }

    /** The same on every run, unless {@code -Dproperty.seed} sets another. */
    public static long seed(long usual) {
        return Long.getLong("property.seed", usual);
    }
}
