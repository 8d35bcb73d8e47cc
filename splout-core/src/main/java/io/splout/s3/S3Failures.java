package io.splout.s3;

import io.splout.error.ErrorCode;
import io.splout.error.SploutException;
import java.io.InterruptedIOException;
import java.net.SocketException;
import java.net.URI;
import java.net.UnknownHostException;
import java.nio.file.AccessDeniedException;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/**
 * Explains a failure of S3 in plain words. The connector is optional, so its exceptions are matched
 * by name.
 */
public final class S3Failures {
  private S3Failures() {}

  /** {@code conf} gives the value of a Hadoop property. */
  public static SploutException explain(
      URI path, Function<String, @Nullable String> conf, Exception failure) {
    String bucket = path.getAuthority();
    String endpoint =
        Stream.of("fs.s3a.bucket." + bucket + ".endpoint", S3Options.ENDPOINT)
            .map(key -> Objects.toString(conf.apply(key), ""))
            .filter(value -> !value.isBlank())
            .findFirst()
            .map(value -> value.replaceFirst("(//|^)[^/]*@", "$1"))
            .orElse("AWS");
    return new SploutException(
        ErrorCode.BAD_INPUT,
        "Cannot use s3a://%s%s: %s"
            .formatted(bucket, path.getPath(), reason(bucket, endpoint, failure)),
        failure);
  }

  private static String reason(String bucket, String endpoint, Exception failure) {
    List<Throwable> causes =
        Stream.<Throwable>iterate(failure, Objects::nonNull, Throwable::getCause).toList();
    List<String> kinds = causes.stream().map(cause -> cause.getClass().getSimpleName()).toList();
    if (kinds.contains("NoAuthWithAWSException")) {
      return "there are no credentials. Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or fs.s3a.aws.credentials.provider.";
    }
    if (kinds.contains("UnknownStoreException")) {
      return "%s has no bucket '%s'. Check its name, or create it.".formatted(endpoint, bucket);
    }
    if (failure instanceof AccessDeniedException) {
      return "%s denied access. Check the credentials, and what they may do in the bucket '%s'."
          .formatted(endpoint, bucket);
    }
    if (kinds.contains("AWSRedirectException")) {
      return "the bucket is in another region. Set AWS_REGION to the bucket's.";
    }
    if (kinds.contains("AWSBadRequestException")) {
      return "%s called the request bad. Check AWS_REGION, and that the credentials have not expired."
          .formatted(endpoint);
    }
    if (causes.stream().anyMatch(SSLException.class::isInstance)) {
      return "TLS with %s failed. Have Java trust its certificate, or write http:// if it has none."
          .formatted(endpoint);
    }
    if (causes.stream().anyMatch(S3Failures::isSilence)) {
      return "%s does not answer. Check the network, and AWS_ENDPOINT_URL or fs.s3a.endpoint."
          .formatted(endpoint);
    }
    return failure.toString();
  }

  private static boolean isSilence(Throwable cause) {
    return cause instanceof SocketException
        || cause instanceof UnknownHostException
        || cause instanceof InterruptedIOException;
  }
}
