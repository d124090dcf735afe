package dev.warmq.jobs.compare;

import static dev.warmq.jobs.compare.Sheet.line;
import static dev.warmq.jobs.report.Figures.count;
import static dev.warmq.jobs.report.Figures.percent;
import static dev.warmq.jobs.report.Figures.usd;

import dev.warmq.jobs.job.Job;
import dev.warmq.jobs.report.ClosingText;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;

/** A comparison on the terminal, with a column for each provider. */
public final class CompareText {
  private static final int GAP = 3;

  private CompareText() {}

  public static String of(Job job, List<Entry> entries) {
    Sheet sheet = new Sheet(entries);
    List<String> text = new ArrayList<>();
    text.add(job.name() + ". " + sheet.scope() + (sheet.simulated() ? " (simulated)" : ""));
    text.addAll(table(sheet.head(), sheet.lines()));
    sheet
        .remarks()
        .forEach(remark -> text.add("  %-8s %s".formatted(remark.label(), remark.text())));
    return joined(text);
  }

  public static String ofQuotes(Job job, List<Quote> quotes) {
    List<List<String>> lines = new ArrayList<>();
    lines.add(line("Model", quotes, quote -> quote.contender().provider().model()));
    lines.add(line("Requests done", quotes, quote -> count(quote.settled())));
    lines.add(line("Requests to send", quotes, quote -> count(quote.toSend().calls())));
    lines.add(line("Expected bill", quotes, quote -> usd(quote.toSend().costUsd())));
    lines.add(line("Cached", quotes, quote -> percent(quote.toSend().cachedShare())));
    if (quotes.get(0).wholeInput() != null) {
      lines.add(
          line(
              "Whole input",
              quotes,
              quote -> quote.wholeInput() == null ? null : usd(quote.wholeInput().costUsd())));
    }
    BigDecimal total =
        quotes.stream()
            .map(quote -> quote.toSend().costUsd())
            .reduce(BigDecimal.ZERO, BigDecimal::add);
    BigDecimal budget = job.budgetUsd();
    List<String> text = new ArrayList<>();
    text.add(job.name() + ". An estimate; nothing was sent");
    text.addAll(table(line("", quotes, quote -> quote.contender().label()), lines));
    text.add(
        "  Together %s%s."
            .formatted(usd(total), budget == null ? "" : "; the budget is " + usd(budget)));
    return joined(text);
  }

  /** With a blank line above and below. */
  private static List<String> table(List<String> head, List<List<String>> body) {
    List<List<String>> rows = new ArrayList<>(List.of(head));
    rows.addAll(body);
    int[] widths =
        IntStream.range(0, head.size())
            .map(column -> rows.stream().mapToInt(row -> row.get(column).length()).max().orElse(0))
            .toArray();
    List<String> text = new ArrayList<>(List.of(""));
    for (List<String> row : rows) {
      StringBuilder cells =
          new StringBuilder("  ").append(StringUtils.rightPad(row.get(0), widths[0]));
      for (int column = 1; column < row.size(); column++) {
        cells.append(StringUtils.leftPad(row.get(column), GAP + widths[column]));
      }
      text.add(cells.toString());
    }
    text.add("");
    return text;
  }

  private static String joined(List<String> lines) {
    return lines.stream()
        .map(ClosingText::printable)
        .collect(Collectors.joining(System.lineSeparator()));
  }
}
