package dev.warmq.client.config;

import java.nio.file.Path;

/**
 * Where settings came from.
 *
 * @param name what errors call it
 * @param folder where its relative paths start
 */
record Source(String name, Path folder) {
  static Source of(Path file) {
    Path absolute = file.toAbsolutePath();
    Path folder = absolute.getParent();
    return new Source(file.toString(), folder == null ? absolute : folder);
  }

  String at(int line) {
    return name + ":" + line + ": ";
  }
}
