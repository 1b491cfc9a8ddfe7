package io.clickhousex.results.snapshot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.clickhousex.core.RemoteCaller;
import io.clickhousex.core.Requester;
import io.clickhousex.core.UserException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SharedFolderTest {
    private static final Requester REMOTE = new Requester(true, Optional.empty(), true, Map.of());

    @TempDir
    Path folder;

    @Test
    void replicasThatStartTogetherAgreeOnTheKey() {
        List<String> keys = together(() -> HexFormat.of().formatHex(new ApprovalFolder(folder).key()));
        assertThat(keys).containsOnly(keys.get(0));
        assertThat(folder.resolve("approvals").toFile().list()).containsExactly("key");
    }

    @Test
    void onlyOneOfRacingReplicasSpendsAnApproval() {
        new ApprovalFolder(folder).key();
        String id = UUID.randomUUID().toString();
        assertThat(together(() -> new ApprovalFolder(folder).spend(id))).containsOnlyOnce(true);
    }

    @Test
    void onlyOldMarksAreRemoved() throws IOException {
        ApprovalFolder approvals = new ApprovalFolder(folder);
        approvals.key();
        String old = UUID.randomUUID().toString();
        String recent = UUID.randomUUID().toString();
        approvals.spend(old);
        FileTime longAgo = FileTime.from(Instant.now().minus(ApprovalFolder.MARK_LIFETIME.multipliedBy(2)));
        Files.setLastModifiedTime(folder.resolve("approvals/" + old + ".spent"), longAgo);
        Files.setLastModifiedTime(folder.resolve("approvals/key"), longAgo);
        approvals.spend(recent);
        assertThat(folder.resolve("approvals").toFile().list()).containsExactlyInAnyOrder("key", recent + ".spent");
    }

    @Test
    void aRemoteCallerCannotNameTheLocalUsersSnapshot() throws IOException {
        String id = "0".repeat(32);
        Files.writeString(folder.resolve(id + ".csv"), "a\r\n");
        SnapshotStore local = new SnapshotStore(folder);
        assertThat(local.has(id)).isTrue();
        assertThat(local.of(new RemoteCaller(Optional.empty(), Optional.empty()))
                        .has(id))
                .isFalse();
    }

    @Test
    void onlyTheLocalUserIsToldWhichFolderIsAtFault() throws IOException {
        Path blocked = Files.createFile(folder.resolve("file")).resolve("snapshots");
        for (Runnable use : List.<Runnable>of(new SnapshotStore(blocked)::create, new ApprovalFolder(blocked)::key)) {
            UserException failure = catchThrowableOfType(UserException.class, use::run);
            assertThat(failure.messageFor(Requester.LOCAL)).contains(blocked.toString());
            assertThat(failure.messageFor(REMOTE)).contains("Not a directory").doesNotContain(folder.toString());
        }
    }

    private static <T> List<T> together(Supplier<T> work) {
        CompletableFuture<Boolean> start = new CompletableFuture<>();
        List<CompletableFuture<T>> results = Stream.generate(
                        () -> start.thenApplyAsync(go -> work.get(), task -> new Thread(task).start()))
                .limit(16)
                .toList();
        start.complete(true);
        return results.stream().map(CompletableFuture::join).toList();
    }
}
