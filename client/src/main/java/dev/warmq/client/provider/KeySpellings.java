package dev.warmq.client.provider;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The forms in which a server may echo a key: escaped for a URL, JSON or HTML, or encoded. */
final class KeySpellings {
  private static final int BASE64_GROUP = 3;

  private KeySpellings() {}

  /** {@code encodedToo} suits a key so long that its base64 and hex cannot occur by chance. */
  static Pattern of(String secret, boolean encodedToo) {
    List<String> forms = new ArrayList<>(List.of(escapable(secret)));
    if (encodedToo) {
      byte[] bytes = secret.getBytes(UTF_8);
      forms.add("(?i:" + HexFormat.of().formatHex(bytes) + ")");
      // Inside a longer text, such as user:key, it starts at any of three places in a group.
      for (int skipped = 0; skipped < BASE64_GROUP; skipped++) {
        int end = bytes.length - (bytes.length - skipped) % BASE64_GROUP;
        byte[] groups = Arrays.copyOfRange(bytes, skipped, end);
        for (Base64.Encoder encoder : List.of(Base64.getEncoder(), Base64.getUrlEncoder())) {
          forms.add(escapable(encoder.encodeToString(groups)));
        }
      }
    }
    return Pattern.compile(forms.stream().distinct().collect(Collectors.joining("|")));
  }

  private static String escapable(String text) {
    return text.chars().mapToObj(KeySpellings::escapable).collect(Collectors.joining());
  }

  /** Escapes may be nested, as in a URL inside a URL, or JSON inside JSON. */
  private static String escapable(int character) {
    List<String> forms = new ArrayList<>();
    forms.add("\\x{%x}".formatted(character));
    forms.add(
        "(?i:(?:%%(?:25){0,3}|\\\\{1,8}(?:u00|x))%1$02x|&(?:amp;)?#(?:0*%2$s|x0*%1$x);)"
            .formatted(character, Integer.toString(character)));
    if (!Character.isLetterOrDigit(character)) {
      forms.add("\\\\{1,8}\\x{%x}|&[a-zA-Z]{2,8};".formatted(character));
    }
    if (character == '+') {
      forms.add(" |%20");
    }
    return "(?:" + String.join("|", forms) + ")";
  }
}
