package dev.warmq.client.send;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warmq.client.request.Hash;
import dev.warmq.client.request.Region;
import dev.warmq.client.request.Request;
import dev.warmq.client.request.Role;
import dev.warmq.client.request.Segment;
import java.util.List;
import org.junit.jupiter.api.Test;

class AnswerCheckTest {
  @Test
  void saysWhereAnAnswerDoesNotFit() {
    String schema = "{\"properties\": {\"n\": {\"type\": \"integer\"}}, \"required\": [\"n\"]}";
    Request request =
        new Request(Hash.ROOT, null, List.of(Segment.of(Region.SCHEMA, Role.SCHEMA, schema)));
    AnswerCheck check = new AnswerCheck();

    assertThat(check.problem(request, "{}")).contains("the schema: required property 'n'");
    assertThat(check.problem(request, "{\"n\": null}")).contains("the schema at /n: null found");
  }
}
