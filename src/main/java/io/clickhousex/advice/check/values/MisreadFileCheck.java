package io.clickhousex.advice.check.values;

import io.clickhousex.advice.check.Check;
import io.clickhousex.advice.check.CheckedQuery;
import io.clickhousex.advice.check.Note;
import io.clickhousex.catalog.files.FileNotes;
import java.util.stream.Stream;

/** Says where the engine misreads the files of an embedded profile. */
public final class MisreadFileCheck implements Check {
    @Override
    public String subject() {
        return "misread files";
    }

    /** {@link FileNotes} has a limit of its own. */
    @Override
    public int maxNotes() {
        return Integer.MAX_VALUE;
    }

    @Override
    public boolean suspects(CheckedQuery query) {
        return query.call().profile().isEmbedded();
    }

    @Override
    public Stream<Note> inspect(CheckedQuery query) {
        return FileNotes.on(query.call(), query.statement()).stream().map(Note::readingAid);
    }
}
