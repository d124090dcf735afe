package dev.warmq.client.dialect;

import dev.warmq.client.config.ConfigException;
import java.net.URI;
import okhttp3.Headers;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.ContentStreamProvider;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4HttpSigner;

/** Signs Bedrock calls. Only this class names the AWS SDK, so no other run loads it. */
final class SigV4 {
  private static final AwsV4HttpSigner SIGNER = AwsV4HttpSigner.create();

  /** One for the JVM: it caches credentials, and renews them during a long run. */
  private static final AwsCredentialsProvider CHAIN = DefaultCredentialsProvider.builder().build();

  private SigV4() {}

  static Headers headers(URI endpoint, byte[] body, String region) {
    AwsCredentials credentials = credentials();
    Headers.Builder headers = new Headers.Builder();
    SIGNER
        .sign(
            signing ->
                signing
                    .identity(credentials)
                    .request(
                        SdkHttpRequest.builder().method(SdkHttpMethod.POST).uri(endpoint).build())
                    .payload(ContentStreamProvider.fromByteArrayUnsafe(body))
                    .putProperty(AwsV4HttpSigner.SERVICE_SIGNING_NAME, "bedrock")
                    .putProperty(AwsV4HttpSigner.REGION_NAME, region))
        .request()
        .forEachHeader(
            (name, values) -> values.forEach(value -> headers.addUnsafeNonAscii(name, value)));
    return headers.build();
  }

  static AwsCredentials credentials() {
    try {
      return CHAIN.resolveCredentials();
    } catch (SdkException e) {
      throw new ConfigException(
          "No AWS credentials were found to sign Bedrock calls. Give this machine some, or name a"
              + " Bedrock API key with api_key_env.",
          e);
    }
  }
}
