package dev.warmq.client.provider;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warmq.client.config.Setting;
import dev.warmq.client.config.Settings;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;

/** The vendors' prices and cache terms, in the keys of a provider file. */
final class Catalog {
  private static final String RESOURCE = "catalog.yaml";
  private static final Pattern SNAPSHOT_DATE = Pattern.compile("-20\\d\\d-?\\d\\d-?\\d\\d$");
  private static final Settings VENDORS = load();

  private Catalog() {}

  /** What holds for all of a vendor's models. */
  static Settings defaults(Vendor vendor) {
    return VENDORS.section(vendor.key()).section("defaults");
  }

  static Settings models(Vendor vendor) {
    return VENDORS.section(vendor.key()).section("models");
  }

  /** The entry of a model, or of the model that it is a dated snapshot of. */
  static Optional<Settings> model(Vendor vendor, String model) {
    String family = SNAPSHOT_DATE.matcher(model.replaceFirst("^models/", "")).replaceFirst("");
    return models(vendor).find(family).map(Setting::section);
  }

  private static Settings load() {
    try (InputStream in = Objects.requireNonNull(Catalog.class.getResourceAsStream(RESOURCE))) {
      return Settings.parse(new String(in.readAllBytes(), UTF_8), RESOURCE, Path.of(""));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
