package io.clickhousex.tools.analysis;

/** How much of the focus rows, and how much of the rest, some rows make up. */
record ShareContrast(String description, RowGroup part, RowGroup whole) {
    boolean isCommonerInFocus() {
        return (double) part.hits() * whole.rows() > (double) whole.hits() * part.rows();
    }

    /** Half the statistic of the G-test. Chance alone passes a value x with a probability below about e^-x. */
    double evidence() {
        // A Map may repeat a key within a row.
        long hits = Math.min(part.hits(), whole.hits());
        long others = Math.min(part.rows() - part.hits(), whole.rows() - whole.hits());
        return logLikelihood(hits, others)
                + logLikelihood(whole.hits() - hits, whole.rows() - whole.hits() - others)
                - logLikelihood(whole.hits(), whole.rows() - whole.hits());
    }

    private static double logLikelihood(long hits, long others) {
        double rows = (double) hits + others;
        return (hits == 0 ? 0 : hits * Math.log(hits / rows)) + (others == 0 ? 0 : others * Math.log(others / rows));
    }

    String line() {
        return description + ": " + SummaryText.share(part.hits(), whole.hits()) + " of focus rows (" + part.hits()
                + "), " + SummaryText.share(part.rows() - part.hits(), whole.rows() - whole.hits()) + " of the rest";
    }
}
