package dev.warmq.client.config;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import org.assertj.core.api.AbstractThrowableAssert;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {
  @TempDir Path folder;

  private Settings parse(String yaml) {
    return Settings.parse(yaml, "job.yaml", folder);
  }

  private static AbstractThrowableAssert<?, ?> refusal(Runnable reading) {
    return assertThatThrownBy(reading::run).isInstanceOf(ConfigException.class);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "no",
        "on",
        "True",
        "007",
        "1.10",
        "0x1F",
        "1_000",
        "12:30",
        "1e3",
        ".inf",
        "089",
        "2027-01-04"
      })
  void textStaysAsTyped(String typed) {
    assertThat(parse("a: " + typed).get("a").text()).isEqualTo(typed);
  }

  @Test
  void treesKeepOrderAndOnlyJsonsOwnLiterals() {
    assertThat(
            parse("z: [no, 007, '1', 1, 0.1000000000000000000001, true, null, '']\na: {}").json())
        .hasToString(
            "{\"z\":[\"no\",\"007\",\"1\",1,0.1000000000000000000001,true,null,\"\"],\"a\":{}}");
  }

  @Test
  void readsTypedValues() {
    Settings settings =
        parse("a: 2_000_000\nb: 1.5H\nc: Create-New\nd: Yes\ne: '0.10'\nf: 010\ng:");
    assertThat(settings.get("a").integer(1)).isEqualTo(2_000_000);
    assertThat(settings.get("b").duration()).isEqualTo(Duration.ofMinutes(90));
    assertThat(settings.get("c").choice(StandardOpenOption.class))
        .isEqualTo(StandardOpenOption.CREATE_NEW);
    assertThat(settings.get("d").bool()).isTrue();
    assertThat(settings.get("e").decimal()).isEqualTo("0.10");
    assertThat(settings.get("f").integer(1)).isEqualTo(10);
    assertThat(settings.has("g")).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"0", "-1", "1.5", "1e99", ".nan", "[1]", "{b: 1}", "many"})
  void refusesAnythingButACountWithItsPlace(String typed) {
    refusal(() -> parse("x: 1\nlimits:\n  a: " + typed).section("limits").get("a").integer(1))
        .hasMessageStartingWith("job.yaml:3: limits.a must be a whole number from 1");
  }

  @Test
  void refusesADurationWithoutAUnit() {
    refusal(() -> parse("ttl: 300").get("ttl").duration()).hasMessageContaining("30s, 5m or 1h");
  }

  @Test
  void reportsUnknownKeysTogetherWithTheNearest() {
    String yaml =
        "nmae: a\ninput:\n  pth: b\nid: c\nbudget: 5\ninput.id: d\nzzzzzz: 1\nfree: {any: 1}";
    refusal(() -> parse(yaml).allow("name", "input.path", "input.id", "budget_usd", "free"))
        .hasMessage(
            """
            job.yaml:1: nmae is not a known key. Did you mean name?
            job.yaml:3: input.pth is not a known key. Did you mean input.path?
            job.yaml:4: id is not a known key. Did you mean input.id?
            job.yaml:5: budget is not a known key. Did you mean budget_usd?
            job.yaml:6: input.id is not a known key. Write it as nested keys, not with a dot.
            job.yaml:7: zzzzzz is not a known key. Valid here: name, input, budget_usd, free\
            """);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "api_key: sk-hush",
        "{api_key:sk-hush}",
        "api_key: sk-hush: x",
        "api_key: \"sk-hush",
        "api_key: sk-hush\n\tb: 1",
        "api_key: sk-hush\napi_key: sk-hush",
        "api_key: *sk-hush",
        "api_key: !sk-hush x",
        "sk-hush"
      })
  void neverShowsAValue(String yaml) {
    refusal(() -> parse(yaml).allow("api_key_env"))
        .satisfies(error -> assertThat(error).hasNoCause().hasMessageNotContaining("hush"));
  }

  @Test
  void namesTheLineAndCauseOfSyntaxErrors() {
    refusal(() -> parse("a:\n\tb: 1")).hasMessageContainingAll("job.yaml:2:", "not tabs");
    refusal(() -> parse("a: 1\nb: 2\na: 3"))
        .hasMessage("job.yaml:3: a is set twice, also on line 1");
    refusal(() -> parse("a: 1\ntask: {{question}}"))
        .hasMessageContainingAll("job.yaml:2:", "quote");
    refusal(() -> parse("a: 1\n---\na: 2")).hasMessageContaining("second document");
    refusal(() -> parse("a: !include b")).hasMessageContaining("tags");
    refusal(() -> parse("# nothing\n")).hasMessage("job.yaml is empty");
  }

  @Test
  void expandsAnchors() {
    assertThat(parse("a: &x {k: &s 1, l: [2]}\nb: *x\nc: [*s]\nd: {<<: *x, m: 3}").json())
        .hasToString(
            "{\"a\":{\"k\":1,\"l\":[2]},\"b\":{\"k\":1,\"l\":[2]},\"c\":[1],\"d\":{\"k\":1,\"l\":[2],\"m\":3}}");
  }

  @Test
  void expandsAnchorsWithinAnchors() {
    assertThat(parse("a: &x {k: 1}\nb: &y [*x, *x]\nc: *y\nd: &z {<<: *x, m: 2}\ne: *z").json())
        .hasToString(
            "{\"a\":{\"k\":1},\"b\":[{\"k\":1},{\"k\":1}],\"c\":[{\"k\":1},{\"k\":1}],"
                + "\"d\":{\"k\":1,\"m\":2},\"e\":{\"k\":1,\"m\":2}}");
  }

  @Test
  void aMappingsOwnKeysOverrideMergedOnes() {
    assertThat(parse("a: &x\n  k: 1\n  l: 1\n  m: 1\nb:\n  k: 2\n  <<: *x\n  m: 2").get("b").json())
        .hasToString("{\"k\":2,\"l\":1,\"m\":2}");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a: *nowhere", "a: &x [*x]", "a: &x {k: 1}\nb: {<<: 3}"})
  void refusesAliasesThatItCannotExpand(String yaml) {
    refusal(() -> parse(yaml)).hasMessageStartingWith("job.yaml:");
  }

  @Test
  void refusesFilesPastItsLimits() {
    StringBuilder doubling = new StringBuilder("a0: &a0 [x, x]\n");
    for (int i = 1; i < 40; i++) {
      doubling.append("a%d: &a%d [*a%d, *a%d]\n".formatted(i, i, i - 1, i - 1));
    }
    refusal(() -> parse(doubling.toString())).hasMessageContaining("with aliases expanded");
    refusal(() -> parse("a: " + "[".repeat(5000) + "]".repeat(5000)))
        .hasMessageContaining("100 levels");
  }

  @Test
  void readsFilesAsEditorsSaveThemFromTheFolderThatNamesThem() throws IOException {
    Path inner = Files.createDirectory(folder.resolve("parts"));
    Files.writeString(inner.resolve("system.txt"), "\uFEFFone\r\ntwo\r\n");
    Files.writeString(
        inner.resolve("more.json"), "\uFEFF{\r\n\t\"system\": {\"file\": \"system.txt\"}\r\n}");
    Path job = folder.resolve("job.yaml");
    Files.writeString(job, "\uFEFFmore: {file: parts/more.json}\r\ntext: |\r\n  one\r\n  two\r\n");

    Settings settings = Settings.read(job);
    assertThat(settings.get("more").orFile().section().get("system").textOrFile())
        .isEqualTo(settings.get("text").textOrFile())
        .isEqualTo("one\ntwo\n");
  }

  @Test
  void namesAFileThatCannotBeUsed() throws IOException {
    Files.writeString(folder.resolve("wide.txt"), "text", UTF_16);
    refusal(() -> parse("a: {file: wide.txt}").get("a").textOrFile())
        .hasMessageContainingAll("a.file", "wide.txt", "UTF-8");
    refusal(() -> parse("a: {file: gone.txt}").get("a").textOrFile())
        .hasMessageContaining("gone.txt does not exist");
  }
}
