package dev.warmq.jobs.compare;

import dev.warmq.client.config.ConfigException;
import dev.warmq.client.provider.Provider;
import dev.warmq.client.provider.ProviderFile;
import dev.warmq.jobs.job.Job;
import dev.warmq.jobs.lock.JobFingerprint;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * One provider file in a comparison.
 *
 * <p>Its calls are logged under its path from the job's folder, which is the same whatever the
 * working folder, the order of the arguments and the other files. {@code run} logs under the bare
 * name, and those answers count too unless another file could have bought them.
 *
 * @param label its bare name, or its path where another file has that name
 * @param job the job on this provider, which is named by its path
 * @param loggedAs the provider names in the journal whose attempts are this file's
 */
public record Contender(String label, Job job, Set<String> loggedAs) {
  /** Throws {@link ConfigException} for a wrong file, or one that would refuse the schema. */
  public static List<Contender> read(Job job, Path jobFile, List<Path> files) throws IOException {
    Path home = folderOf(jobFile);
    List<Job> jobs = files.stream().map(file -> job.withProvider(ProviderFile.read(file))).toList();
    List<String> paths = new ArrayList<>();
    List<Contender> contenders = new ArrayList<>();
    for (int i = 0; i < files.size(); i++) {
      String path = pathFrom(home, files.get(i));
      if (paths.contains(path)) {
        throw new ConfigException(
            "--provider names %s twice. To call one provider twice, copy its file."
                .formatted(files.get(i)));
      }
      paths.add(path);
      Provider provider = jobs.get(i).provider();
      List<Job> namesakes = jobs.stream().filter(other -> isNamed(other, provider)).toList();
      contenders.add(
          new Contender(
              namesakes.size() == 1 ? provider.name() : path,
              job.withProvider(provider.withName(path)),
              ownsRuns(jobs.get(i), namesakes, job)
                  ? Set.copyOf(List.of(path, provider.name()))
                  : Set.of(path)));
    }
    return contenders;
  }

  Provider provider() {
    return job.provider();
  }

  Contender at(Provider standIn) {
    return new Contender(label, job.withProvider(standIn), loggedAs);
  }

  /** A link to the file itself is left alone, since mounted files often point to dated folders. */
  private static String pathFrom(Path home, Path file) throws IOException {
    Path place = folderOf(file).resolve(file.getFileName());
    return home.relativize(place).toString().replace(File.separatorChar, '/');
  }

  private static Path folderOf(Path file) throws IOException {
    return file.toAbsolutePath().resolveSibling(".").toRealPath();
  }

  /** Among files with one name and one hash, runs belong to the one that the job itself names. */
  private static boolean ownsRuns(Job candidate, List<Job> namesakes, Job asWritten) {
    List<Provider> twins =
        namesakes.stream().filter(other -> hashAlike(other, candidate)).map(Job::provider).toList();
    if (isNamed(asWritten, candidate.provider()) && hashAlike(asWritten, candidate)) {
      return twins.stream()
          .filter(asWritten.provider()::equals)
          .toList()
          .equals(List.of(candidate.provider()));
    }
    return twins.size() == 1;
  }

  private static boolean isNamed(Job job, Provider like) {
    return job.provider().name().equals(like.name());
  }

  private static boolean hashAlike(Job one, Job other) {
    return JobFingerprint.of(one).equals(JobFingerprint.of(other));
  }
}
