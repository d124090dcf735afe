package dev.warmq.client.provider;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.URLEncoder;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ApiKeyTest {
  private static final String SECRET = "made-up/key+with_all-signs0123456789==";
  private static final ApiKey KEY = new ApiKey(SECRET);

  static Stream<String> spellings() {
    String inUrl = URLEncoder.encode(SECRET, UTF_8);
    return Stream.of(
        SECRET,
        inUrl,
        inUrl.toLowerCase(Locale.ROOT),
        URLEncoder.encode(inUrl, UTF_8),
        SECRET.replace("+", " "),
        SECRET.replace("/", "\\/").replace("=", "\\u003d"),
        SECRET.replace("/", "\\\\\\/"),
        SECRET.replace("/", "&#x2F;").replace("+", "&#43;").replace("=", "&equals;"),
        SECRET.chars().mapToObj("%%%02X"::formatted).collect(Collectors.joining()),
        HexFormat.of().formatHex(SECRET.getBytes(UTF_8)));
  }

  @ParameterizedTest
  @MethodSource("spellings")
  void isHiddenHoweverItIsEscaped(String spelling) {
    assertThat(KEY.scrub("GET /v1?key=" + spelling + " failed"))
        .isEqualTo("GET /v1?key=[api key] failed");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", ":", "u:", "Bearer "})
  void isHiddenInsideBase64(String before) {
    String encoded = Base64.getEncoder().encodeToString((before + SECRET).getBytes(UTF_8));

    // At most two of its bytes at each end share a group with other text.
    assertThat(KEY.scrub(encoded)).matches(".{0,12}\\[api key].{0,4}");
  }

  @Test
  void leavesOtherTextAlone() {
    String text = "made-up/key+with 100% of a\\b &amp; more";

    assertThat(KEY.scrub(text)).isEqualTo(text);
    assertThat(new ApiKey("abc").scrub("YWJj 616263 abc")).isEqualTo("YWJj 616263 [api key]");
  }
}
