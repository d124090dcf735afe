package dev.warmq.jobs.report.page;

import java.util.List;

/** Rows of text whose first cell names them. {@code head} may be empty. */
public record Table(List<String> head, List<List<String>> rows) {
  public Html html() {
    return Html.render("table", this);
  }
}
