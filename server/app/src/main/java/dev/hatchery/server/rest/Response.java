package dev.hatchery.server.rest;

import dev.hatchery.engine.error.Problem;
import dev.hatchery.engine.json.JsonOutput;
import dev.hatchery.engine.json.ProblemJson;
import dev.hatchery.server.host.Reply;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.function.Consumer;

/** What to answer. The body is made as it is sent, so a large one is never held whole. */
record Response(int status, String contentType, Body body) {
  static final String JSON = "application/json";
  static final String PROBLEM = "application/problem+json";
  static final int OK = 200;
  static final int CREATED = 201;
  static final int ACCEPTED = 202;
  static final Response NO_CONTENT = new Response(204, JSON, out -> {});

  interface Body {
    void writeTo(OutputStream out) throws IOException;
  }

  static Response json(int status, Consumer<JsonOutput> writer) {
    return new Response(status, typeOf(status), out -> JsonOutput.json(out, writer));
  }

  /** An object, of which the writer writes the members. */
  static Response object(int status, Consumer<JsonOutput> members) {
    return json(
        status,
        out -> {
          members.accept(out.begin());
          out.end();
        });
  }

  static Response object(Consumer<JsonOutput> members) {
    return object(OK, members);
  }

  static Response problem(Problem problem) {
    return json(problem.code().status(), out -> ProblemJson.write(out, problem));
  }

  static Response of(Reply reply) {
    return new Response(reply.status(), typeOf(reply.status()), out -> out.write(reply.body()));
  }

  /** The status of a PUT. */
  static int stored(boolean created) {
    return created ? CREATED : OK;
  }

  /** The form in which it is kept for a repeat of its request. */
  Reply toReply() {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try {
      body.writeTo(bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new Reply(status, bytes.toByteArray());
  }

  private static String typeOf(int status) {
    return status < 400 ? JSON : PROBLEM;
  }
}
