package dev.warmq.jobs.advice;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warmq.client.request.Region;
import dev.warmq.jobs.advice.Digest.Spelling;
import dev.warmq.jobs.job.PromptSpec;
import dev.warmq.jobs.job.Template;
import dev.warmq.jobs.order.SharedOrder.Span;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Renders digests under a layout: it gives the hash and size that each segment would have. */
final class Paths implements Serializable {
  private static final long serialVersionUID = 1L;

  /** One row's segments. It is filled again for the next. */
  static final class Path {
    long[] hashes = new long[16];
    int[] sizes = new int[hashes.length];
    int length;

    /** Names the request, and stays the same when its parts move. */
    long request;

    final List<Span> movable = new ArrayList<>();

    void add(long hash, int size) {
      if (length == hashes.length) {
        hashes = Arrays.copyOf(hashes, 2 * length);
        sizes = Arrays.copyOf(sizes, 2 * length);
      }
      hashes[length] = hash;
      sizes[length++] = size;
    }
  }

  private interface Step extends Serializable {
    void add(Digest row, Path to);
  }

  private record Fixed(int bytes) implements Step {
    @Override
    public void add(Digest row, Path to) {
      to.add(0, bytes);
    }
  }

  /** A template, or a field, which a null leaves out. */
  private record Text(int fixedBytes, int[] columns, Spelling[] spellings) implements Step {
    @Override
    public void add(Digest row, Path to) {
      long hash = 0;
      int size = fixedBytes;
      for (int i = 0; i < columns.length; i++) {
        if (!row.has(columns[i], Digest.PRESENT)) {
          return;
        }
        hash += Sketch.mix(columns[i], row.hash(columns[i], spellings[i]));
        size += row.size(columns[i], spellings[i]);
      }
      to.request += hash;
      to.add(hash, size);
    }
  }

  private record Items(int list) implements Step {
    @Override
    public void add(Digest row, Path to) {
      long whole = list;
      for (int item = 0; item < row.length(list); item++) {
        whole = Sketch.mix(whole, row.itemHash(list, item));
        to.add(row.itemHash(list, item), row.itemSize(list, item));
      }
      to.request += whole;
    }
  }

  private record Movable(Step[] steps) implements Step {
    @Override
    public void add(Digest row, Path to) {
      int from = to.length;
      for (Step step : steps) {
        step.add(row, to);
      }
      if (to.length - from > 1) {
        to.movable.add(new Span(from, to.length));
      }
    }
  }

  private final ArrayList<Step> steps = new ArrayList<>();
  private final ArrayList<String> columns;
  private final boolean cachesAnywhere;

  /**
   * @param cachesAnywhere whether a cached prefix can end inside a segment
   */
  Paths(Layout layout, boolean cachesAnywhere) {
    PromptSpec prompt = layout.original;
    this.columns = new ArrayList<>(Digester.columns(prompt));
    this.cachesAnywhere = cachesAnywhere;
    if (prompt.toolsColumn() == null) {
      prompt.fixedTexts(Region.TOOLS).forEach(text -> fixed(bytes(text)));
    } else {
      steps.add(items(Region.TOOLS));
    }
    prompt.fixedTexts(Region.SCHEMA).forEach(text -> fixed(bytes(text)));
    fixed(layout.paddingBytes);
    template(layout.system, layout);
    prompt.fixedTexts(Region.EXAMPLES).forEach(text -> fixed(bytes(text)));
    layout.context.forEach(layer -> template(layer, layout));
    steps.add(items(Region.HISTORY));
    run(List.of(items(Region.CHUNKS)), layout.shared.contains(Region.CHUNKS));
    run(
        layout.fields.stream()
            .map(name -> text(bytes(name + ": \n"), List.of(name), layout))
            .toList(),
        layout.shared.contains(Region.FIELDS));
    template(layout.task, layout);
  }

  static int bytes(String text) {
    return text.getBytes(UTF_8).length;
  }

  Digest newDigest() {
    return new Digest(columns.size());
  }

  /** The length of the fixed segments with which every path starts. */
  int openingBytes() {
    return steps.get(0) instanceof Fixed fixed ? fixed.bytes() : 0;
  }

  Path fill(Digest row, Path path) {
    path.length = 0;
    path.request = 0;
    path.movable.clear();
    for (Step step : steps) {
      step.add(row, path);
    }
    path.request = Sketch.mix(1, path.request);
    return path;
  }

  private void fixed(int bytes) {
    int last = steps.size() - 1;
    if (last >= 0 && steps.get(last) instanceof Fixed before) {
      steps.set(last, new Fixed(before.bytes() + bytes));
    } else if (bytes > 0) {
      steps.add(new Fixed(bytes));
    }
  }

  private void template(Template template, Layout layout) {
    boolean varies = !template.columns().isEmpty();
    int start = varies && !cachesAnywhere ? 0 : bytes(template.literals().get(0));
    fixed(start);
    if (varies) {
      steps.add(text(bytes(template.fixedText()) - start, template.columns(), layout));
    }
  }

  private Step text(int fixedBytes, List<String> names, Layout layout) {
    return new Text(
        fixedBytes,
        names.stream().mapToInt(columns::indexOf).toArray(),
        names.stream().map(layout::spelling).toArray(Spelling[]::new));
  }

  private void run(List<Step> parts, boolean movable) {
    steps.addAll(movable ? List.of(new Movable(parts.toArray(Step[]::new))) : parts);
  }

  private static Step items(Region region) {
    return new Items(Digest.LISTS.indexOf(region));
  }
}
