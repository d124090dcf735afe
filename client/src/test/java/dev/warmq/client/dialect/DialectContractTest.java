package dev.warmq.client.dialect;

import static dev.warmq.client.dialect.Samples.CALL;
import static dev.warmq.client.dialect.Samples.SEGMENTS;
import static dev.warmq.client.dialect.Samples.body;
import static dev.warmq.client.dialect.Samples.call;
import static dev.warmq.client.dialect.Samples.decode;
import static dev.warmq.client.dialect.Samples.dialect;
import static dev.warmq.client.dialect.Samples.json;
import static dev.warmq.client.dialect.Samples.quoted;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.warmq.client.call.Cause;
import dev.warmq.client.provider.Api;
import dev.warmq.client.provider.ApiKey;
import dev.warmq.client.provider.Usage;
import dev.warmq.client.request.Mark;
import dev.warmq.client.request.Segment;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** What every dialect must do. A new one does not compile here until it has its replies. */
@ParameterizedClass
@EnumSource(Api.class)
class DialectContractTest {
  private static final Pattern BREAKPOINT =
      Pattern.compile("\"(cache_control|prompt_cache_breakpoint|cachePoint)\"");

  @Parameter Api api;

  /** A reply to 100 tokens, 60 of them cached, with 7 of output; and what goes in its two gaps. */
  private record Replies(
      String shape, String text, String toolCall, String done, String cut, String refused) {
    String of(String content, String finish) {
      return quoted(shape.formatted(content, finish));
    }
  }

  private Replies replies() {
    return switch (api) {
      case ANTHROPIC ->
          new Replies(
              "{'content':[{'type':'thinking','thinking':'hm'},%s],'stop_reason':%s,"
                  + "'usage':{'input_tokens':40,'cache_read_input_tokens':60,'output_tokens':7}}",
              "{'type':'text','text':'hé'},{'type':'text','text':'llo'}",
              "{'type':'tool_use','id':'1','name':'lookup','input':{'q':1}}",
              "'end_turn'",
              "'max_tokens'",
              "'refusal'");
      case OPENAI_CHAT ->
          new Replies(
              "{'choices':[{'message':{'reasoning_content':'hm',%s},'finish_reason':%s}],'usage':"
                  + "{'prompt_tokens':100,'completion_tokens':7,'prompt_tokens_details':{'cached_tokens':60}}}",
              "'content':'héllo','refusal':null",
              "'content':null,'tool_calls':[{'function':{'name':'lookup','arguments':'{\\'q\\':1}'}}]",
              "'stop'",
              "'length'",
              "'content_filter'");
      case OPENAI_RESPONSES ->
          new Replies(
              "{'error':null,'output':[{'type':'reasoning','content':[{'text':'hm'}]},%s],'status':%s,'usage':"
                  + "{'input_tokens':100,'output_tokens':7,'input_tokens_details':{'cached_tokens':60}}}",
              "{'type':'message','content':[{'type':'output_text','text':'héllo'}]}",
              "{'type':'function_call','name':'lookup','arguments':'{\\'q\\':1}'}",
              "'completed'",
              "'incomplete','incomplete_details':{'reason':'max_output_tokens'}",
              "'incomplete','incomplete_details':{'reason':'content_filter'}");
      case GEMINI ->
          new Replies(
              "{'candidates':[{'content':{'parts':[{'text':'hm','thought':true},%s]},'finishReason':%s}],"
                  + "'usageMetadata':{'promptTokenCount':100,'cachedContentTokenCount':60,'candidatesTokenCount':7}}",
              "{'text':'hé'},{'text':'llo'}",
              "{'functionCall':{'name':'lookup','args':{'q':1}}}",
              "'STOP'",
              "'MAX_TOKENS'",
              "'SAFETY'");
      case BEDROCK ->
          new Replies(
              "{'output':{'message':{'content':[{'reasoningContent':{'reasoningText':{'text':'hm'}}},%s]}},"
                  + "'stopReason':%s,'usage':{'inputTokens':40,'cacheReadInputTokens':60,'outputTokens':7}}",
              "{'text':'hé'},{'text':'llo'}",
              "{'toolUse':{'name':'lookup','input':{'q':1}}}",
              "'end_turn'",
              "'max_tokens'",
              "'guardrail_intervened'");
    };
  }

  private Dialect caching(String moreCacheKeys) {
    return dialect(
        api,
        "cache: {mode: %s%s}"
            .formatted(api == Api.GEMINI ? "automatic" : "explicit", moreCacheKeys));
  }

  private Reply reply(String body) {
    return decode(dialect(api, ""), 200, body);
  }

  private static String wire(Dialect dialect, Call call) {
    return new String(dialect.encode(call), UTF_8);
  }

  private static List<JsonNode> nodes(JsonNode root) {
    List<JsonNode> all = new ArrayList<>(List.of(root));
    root.forEach(child -> all.addAll(nodes(child)));
    return all;
  }

  @Test
  void sendsEachTextOnceUnchangedAndInOrder() {
    List<String> texts = SEGMENTS.stream().skip(2).map(Segment::text).toList();
    assertThat(
            nodes(body(caching(""), CALL)).stream().map(JsonNode::asText).filter(texts::contains))
        .containsExactlyElementsOf(texts);
  }

  @Test
  void keepsTheSchemasOrderAndSendsNoFormatWithoutOne() {
    assertThat(wire(caching(""), CALL).replace("\\\"", "\"")).contains(Samples.SCHEMA);
    assertThat(wire(caching(""), call(SEGMENTS.subList(6, 7))).toLowerCase())
        .contains("question", "" + Samples.CAP)
        .doesNotContain("json", "format", "tool", "system");
  }

  @Test
  void describesTheSchemaWhereTheServerCannotEnforceIt() {
    JsonNode body = body(dialect(api, "structured_output: false"), CALL);
    assertThat(nodes(body)).anyMatch(node -> node.asText().contains("Schema: " + Samples.SCHEMA));
    assertThat(body.toString()).doesNotContain("json_schema", "responseJsonSchema");
  }

  @Test
  void sendsABreakpointExactlyWhereItSaysItCan() {
    Dialect dialect = caching("");
    for (int i = 0; i < SEGMENTS.size(); i++) {
      assertThat(BREAKPOINT.matcher(wire(dialect, call(SEGMENTS, new Mark(i, false)))).results())
          .hasSize(dialect.canMark(SEGMENTS.get(i).role()) ? 1 : 0);
    }
  }

  @Test
  void sendsNothingAboutCachingUnlessItIsExplicit() {
    for (String mode : List.of("automatic", "none")) {
      assertThat(wire(dialect(api, "cache: {mode: " + mode + "}"), CALL))
          .doesNotContain("cache", "route-1");
    }
  }

  @Test
  void asksForTheLongLifetimeEverywhereOrNowhereAsTheFileSays() {
    Call call = call(SEGMENTS, new Mark(2, false), new Mark(5, false));
    assertThat(wire(caching(", ttl: 6s"), call)).doesNotContain("ttl");
    String ttl = api == Api.OPENAI_RESPONSES ? "12h" : "1h";
    assertThat(
            Pattern.compile("\"ttl\":\"" + ttl)
                .matcher(wire(caching(", ttl: " + ttl), call))
                .results())
        .hasSize(api == Api.GEMINI || api == Api.OPENAI_CHAT ? 0 : 2);
  }

  @Test
  void mergesParamsIntoEveryObjectThatItWrites() {
    ObjectNode expected = (ObjectNode) body(dialect(api, ""), CALL);
    ObjectNode params = expected.objectNode().put("temperature", 0.5);
    for (var field : expected.properties()) {
      if (field.getValue() instanceof ObjectNode inner && !field.getKey().startsWith("system")) {
        inner.put("extra", 1);
        params.putObject(field.getKey()).put("extra", 1);
      }
    }
    assertThat(params.size()).isGreaterThan(1);
    assertThat(body(dialect(api, "params: " + params), CALL))
        .isEqualTo(expected.put("temperature", 0.5));
  }

  @Test
  void findsOneEndpointHoweverMuchOfItTheBaseUrlHas() {
    Dialect dialect = dialect(api, "");
    URI endpoint = dialect.endpoint(URI.create("http://localhost/proxy?api-version=1"));
    assertThat(endpoint.toString())
        .startsWith("http://localhost/proxy/")
        .endsWith("?api-version=1");
    assertThat(dialect.endpoint(URI.create("http://localhost/proxy/?api-version=1")))
        .isEqualTo(endpoint);
    assertThat(dialect.endpoint(endpoint)).isEqualTo(endpoint);
  }

  @Test
  void sendsTheKeyInAHeaderAndNoSuchHeaderWithoutOne() {
    Dialect dialect = dialect(api, "");
    URI endpoint = dialect.endpoint(URI.create("http://localhost"));
    var keyed = dialect.headers(endpoint, new byte[0], new ApiKey("secret"));
    assertThat(keyed.names()).anyMatch(name -> keyed.get(name).endsWith("secret"));
    assertThat(dialect.headers(endpoint, new byte[0], ApiKey.NONE).size())
        .isEqualTo(keyed.size() - 1);
  }

  @Test
  void readsAnAnswerWithoutItsThinking() {
    Reply reply = reply(replies().of(replies().text(), replies().done()));
    assertThat(reply.cause()).isNull();
    assertThat(reply.text()).isEqualTo("héllo");
    assertThat(reply.toolCall()).isFalse();
    assertThat(reply.usage()).isEqualTo(Usage.of(100, 60, 0, 7));
  }

  @Test
  void givesToolCallsInOneForm() {
    Reply reply = reply(replies().of(replies().toolCall(), replies().done()));
    assertThat(reply.cause()).isNull();
    assertThat(reply.toolCall()).isTrue();
    assertThat(reply.text()).isEqualTo(quoted("[{'arguments':{'q':1},'name':'lookup'}]"));
  }

  @Test
  void keepsTheTextAndUsageOfTruncatedAndRefusedReplies() {
    assertThat(reply(replies().of(replies().text(), replies().cut())))
        .extracting(Reply::cause, Reply::text, Reply::usage)
        .containsExactly(Cause.TRUNCATED, "héllo", Usage.of(100, 60, 0, 7));
    assertThat(reply(replies().of(replies().text(), replies().refused())))
        .extracting(Reply::cause, Reply::usage)
        .containsExactly(Cause.REFUSED, Usage.of(100, 60, 0, 7));
  }

  @Test
  void keepsAnAnswerWhoseUsageIsMissingOrAbsurd() {
    String good = replies().of(replies().text(), replies().done());
    for (String bad :
        List.of(
            good.replace("usage", "other"),
            good.replace(":60", ":-60"),
            good.replace(":7", ":1e30"))) {
      assertThat(reply(bad))
          .extracting(Reply::cause, Reply::text, Reply::usage)
          .containsExactly(null, "héllo", null);
    }
  }

  @Test
  void aSuccessWithoutAnAnswerIsMalformed() {
    String good = replies().of(replies().text(), replies().done());
    for (String body :
        List.of(
            "",
            "null",
            "[]",
            "{}",
            "<html>Sign in</html>",
            "[".repeat(5000),
            good.substring(0, 60),
            good.replaceAll("\"(hé|llo|héllo)\"", "null"))) {
      assertThat(reply(body).cause()).as(body).isEqualTo(Cause.MALFORMED);
    }
  }

  @Test
  void neverThrowsWhateverAFieldHolds() {
    Dialect dialect = dialect(api, "");
    List<JsonNode> odd = new ArrayList<>();
    json(quoted("[null,-1,1.5,1e300,'x','',true,[],[null],{},{'error':{}}]")).forEach(odd::add);
    Random random = new Random(1);
    for (int i = 0; i < 500; i++) {
      JsonNode reply =
          json(
              replies().of(i % 2 == 0 ? replies().text() : replies().toolCall(), replies().done()));
      List<JsonNode> objects = nodes(reply).stream().filter(JsonNode::isObject).toList();
      ObjectNode object = (ObjectNode) objects.get(random.nextInt(objects.size()));
      String key = List.copyOf(object.properties()).get(random.nextInt(object.size())).getKey();
      object.set(key, odd.get(random.nextInt(odd.size())));

      Reply decoded = decode(dialect, 200, reply.toString());
      assertThat(decoded.cause() != null || decoded.text() != null).as("%s", reply).isTrue();
    }
  }
}
