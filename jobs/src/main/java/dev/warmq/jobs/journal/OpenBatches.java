package dev.warmq.jobs.journal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.warmq.client.batch.BatchLog;
import dev.warmq.client.batch.OpenBatch;
import dev.warmq.client.call.Attempt;
import dev.warmq.client.config.ConfigException;
import dev.warmq.jobs.storage.OutputFolder;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * The batches that a provider may still hold, each in a folder with its state and its items' notes.
 * The notes never join the logs. The endings go to a log that is passed over until the state says
 * that they are complete.
 */
public final class OpenBatches implements BatchLog {
  private static final String FOLDER = "journal/batches";
  private static final String STATE = "/batch.json";
  private static final Pattern NAME = Pattern.compile("\\p{XDigit}{24}");
  private static final ObjectMapper JSON = new ObjectMapper();

  private final OutputFolder folder;
  private final String runId;

  public OpenBatches(RunJournal run) {
    folder = run.folder();
    runId = run.runId();
  }

  static List<OpenBatch> list(OutputFolder folder) throws IOException {
    List<OpenBatch> batches = new ArrayList<>();
    for (String name : folder.names(FOLDER)) {
      if (NAME.matcher(name).matches()) {
        folder
            .readReplaced(path(name) + STATE)
            .ifPresent(stored -> batches.add(parse(folder, name, stored)));
      }
    }
    return batches;
  }

  /** Deletes the notes that a kill left without a state. */
  static void sweep(OutputFolder folder) throws IOException {
    for (String name : folder.names(FOLDER)) {
      if (NAME.matcher(name).matches() && folder.readReplaced(path(name) + STATE).isEmpty()) {
        folder.delete(path(name));
      }
    }
  }

  static AttemptReader openNotes(OutputFolder folder, String name) throws IOException {
    return new LogReader(folder, path(name), false);
  }

  @Override
  public void add(OpenBatch batch, List<Attempt> notes) throws IOException {
    folder.write(Log.numbered(path(batch.name()), 0) + Log.SUFFIX, LogLines.encode(notes, null));
    update(batch);
  }

  @Override
  public void update(OpenBatch batch) throws IOException {
    ObjectNode json =
        JSON.createObjectNode().put("run_id", batch.run()).put("stage", batch.stage().name());
    json.put("server", batch.server())
        .put("provider", batch.provider())
        .put("terms", batch.terms());
    json.put("schema", batch.schema()).put("items", batch.items());
    json.put("worst_usd", batch.worstCase().toPlainString())
        .put("started_at", batch.startedAt().toString());
    json.put("file", batch.file()).put("id", batch.id());
    folder.write(
        path(batch.name()) + STATE, JSON.writerWithDefaultPrettyPrinter().writeValueAsBytes(json));
  }

  @Override
  public List<Attempt> notes(OpenBatch batch) throws IOException {
    List<Attempt> notes = new ArrayList<>();
    try (AttemptReader reader = openNotes(folder, batch.name())) {
      reader.forEach(notes::add);
    }
    if (notes.size() != batch.items()) {
      throw new IOException(
          location(batch) + " has lost some of its items. Restore it from a copy.");
    }
    return notes;
  }

  @Override
  public Endings endings(OpenBatch batch) throws IOException {
    for (Log unfinished : Log.list(folder, name -> Log.isOfBatch(name, batch.name()))) {
      folder.delete(Log.path(unfinished.name()));
    }
    return new LogWriter(folder, Log.path(Log.batchName(runId, batch.name())));
  }

  @Override
  public void remove(OpenBatch batch) throws IOException {
    folder.deleteReplaced(path(batch.name()) + STATE);
    folder.delete(path(batch.name()));
  }

  @Override
  public String location(OpenBatch batch) {
    return folder.location(path(batch.name()));
  }

  private static String path(String name) {
    return FOLDER + "/" + name;
  }

  private static OpenBatch parse(OutputFolder folder, String name, byte[] stored) {
    try {
      JsonNode json = JSON.readTree(stored);
      return new OpenBatch(
          name,
          json.required("run_id").asText(),
          OpenBatch.Stage.valueOf(json.required("stage").asText()),
          json.required("server").asText(),
          json.required("provider").asText(),
          json.required("terms").asText(),
          json.required("schema").textValue(),
          json.required("items").asInt(),
          new BigDecimal(json.required("worst_usd").asText()),
          Instant.parse(json.required("started_at").asText()),
          json.required("file").textValue(),
          json.required("id").textValue());
    } catch (IOException | IllegalArgumentException | DateTimeException e) {
      throw new ConfigException(
          "%s is damaged. Restore it from a copy, or delete its folder and buy that batch again."
              .formatted(folder.location(path(name) + STATE)),
          e);
    }
  }
}
