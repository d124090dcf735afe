package dev.warmq.client.batch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warmq.client.call.Attempt;
import dev.warmq.client.call.Origin;
import dev.warmq.client.dialect.Call;
import dev.warmq.client.dialect.Dialect;
import dev.warmq.client.provider.Provider;
import dev.warmq.client.request.Mark;
import dev.warmq.client.request.Request;
import dev.warmq.client.request.Segment;
import dev.warmq.client.send.Clerk;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The items of one batch as its API takes them, on the disk, and the note for each. */
final class Parcel implements Lot.Packer, Closeable {
  /** More than the id, the breakpoints and the text around an item take. */
  static final int FRAMING_BYTES = 512;

  final Scratch items = new Scratch();
  final List<Attempt> notes = new ArrayList<>();

  private final Provider provider;
  private final Dialect dialect;
  private final BatchApi api;
  private final Clerk clerk;
  private final Origin origin;
  private @Nullable OpenBatch batch;

  Parcel(Provider provider, Dialect dialect, BatchApi api, Clerk clerk, Origin origin)
      throws IOException {
    this.provider = provider;
    this.dialect = dialect;
    this.api = api;
    this.clerk = clerk;
    this.origin = origin;
  }

  @Override
  public void add(Request request, List<Mark> marks) throws IOException {
    if (batch == null) {
      Segment schema = Backlog.schemaOf(request);
      batch = OpenBatch.prepared(origin.runId(), provider, schema == null ? null : schema.text());
    }
    String id = batch.itemId(notes.size());
    OutputStream out = items.out();
    out.write(api.beforeItem(id, notes.isEmpty()).getBytes(UTF_8));
    out.write(dialect.encode(new Call(request, origin.maxOutputTokens(), marks, null)));
    out.write(api.afterItem().getBytes(UTF_8));
    notes.add(clerk.begin(id, request, marks.stream().anyMatch(Mark::longLived)));
  }

  OpenBatch seal() throws IOException {
    items.out().write(api.afterAll().getBytes(UTF_8));
    return Objects.requireNonNull(batch).holding(notes);
  }

  @Override
  public void close() throws IOException {
    items.close();
  }
}
