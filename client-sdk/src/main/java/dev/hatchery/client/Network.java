package dev.hatchery.client;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.netty.bootstrap.Bootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.channel.SingleThreadIoEventLoop;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.HttpClientCodec;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.concurrent.Future;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;

/**
 * One client's threads and its way to the servers. One event loop moves bytes and never blocks.
 * Workers do all else: name look-ups, parsing and users' callbacks.
 */
final class Network implements Executor {
  private static final Duration LONGEST_CONNECT = Duration.ofSeconds(5);
  private static final Duration LONGEST_CLOSE = Duration.ofSeconds(2);

  final Settings settings;
  final EventLoop loop;
  private final ExecutorService workers;
  private final Set<Thread> threads = ConcurrentHashMap.newKeySet();
  private final Set<Runnable> onClose = ConcurrentHashMap.newKeySet();
  private final AtomicInteger preferred = new AtomicInteger();
  private volatile boolean closed;

  Network(Settings settings) {
    this.settings = settings;
    // A lone loop, because a group's shutdown starts Netty's global thread, which lingers.
    this.loop = new SingleThreadIoEventLoop(null, this::newThread, NioIoHandler.newFactory());
    this.workers = Executors.newCachedThreadPool(this::newThread);
  }

  private Thread newThread(Runnable task) {
    threads.removeIf(thread -> thread.getState() == Thread.State.TERMINATED);
    Thread thread = new Thread(task, "hatchery-client");
    thread.setDaemon(true);
    threads.add(thread);
    return thread;
  }

  /** The server to try next. */
  Address address() {
    return settings.addresses().get(preferred.get());
  }

  /** Moves on to the next server, unless another failure already has. */
  void avoid(Address address) {
    List<Address> all = settings.addresses();
    int index = all.indexOf(address);
    preferred.compareAndSet(index, (index + 1) % all.size());
  }

  /** The headers of every request. It may call the user's token source, so not on the loop. */
  HttpHeaders headers(Address address) {
    HttpHeaders headers = new DefaultHttpHeaders().set(HttpHeaderNames.HOST, address.authority());
    String token = settings.token().get().strip();
    if (!token.isEmpty()) {
      headers.set(HttpHeaderNames.AUTHORIZATION, "Bearer " + token);
    }
    return headers;
  }

  /** Opens a channel that speaks HTTP. On success, the future completes on the loop. */
  CompletableFuture<Channel> connect(Address address) {
    CompletableFuture<Channel> result = new CompletableFuture<>();
    execute(
        () -> {
          try {
            List<InetAddress> hosts = List.of(InetAddress.getAllByName(address.host()));
            onLoop(() -> connect(address, hosts, result));
          } catch (UnknownHostException e) {
            result.completeExceptionally(e);
          }
        });
    return result;
  }

  private void connect(
      Address address, List<InetAddress> hosts, CompletableFuture<Channel> result) {
    long patience = Math.min(settings.timeout().toMillis(), LONGEST_CONNECT.toMillis());
    ChannelFuture attempt =
        new Bootstrap()
            .group(loop)
            .channel(NioSocketChannel.class)
            // The host is resolved already, and a resolver would start Netty's global thread.
            .disableResolver()
            .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, (int) patience)
            // A refusal of a large body can arrive after writing it has failed.
            .option(ChannelOption.AUTO_CLOSE, false)
            .handler(new HttpPipeline(address))
            .connect(hosts.get(0), address.port());
    attempt.addListener(
        connected -> {
          if (!connected.isSuccess() && hosts.size() > 1) {
            connect(address, hosts.subList(1, hosts.size()), result);
            return;
          }
          SslHandler tls = attempt.channel().pipeline().get(SslHandler.class);
          Future<?> ready = connected.isSuccess() && tls != null ? tls.handshakeFuture() : attempt;
          ready.addListener(
              done -> {
                if (done.isSuccess()) {
                  result.complete(attempt.channel());
                } else {
                  attempt.channel().pipeline().addLast(new AlreadyReported());
                  result.completeExceptionally(done.cause());
                }
              });
        });
  }

  /** Runs a task on a worker. After {@link #close} nothing runs: all that waited has failed. */
  @Override
  public void execute(Runnable task) {
    unlessClosed(() -> workers.execute(task));
  }

  void onLoop(Runnable task) {
    unlessClosed(
        () ->
            loop.execute(
                () -> {
                  if (!closed) {
                    task.run();
                  }
                }));
  }

  /** Runs a task on a worker after a delay, unless the returned action cancels it first. */
  Runnable after(Duration delay, Runnable task) {
    try {
      Future<?> timer = loop.schedule(() -> execute(task), delay.toMillis(), MILLISECONDS);
      return () -> timer.cancel(false);
    } catch (RejectedExecutionException e) {
      return () -> {};
    }
  }

  private void unlessClosed(Runnable submit) {
    try {
      submit.run();
    } catch (RejectedExecutionException e) {
      if (!closed) {
        throw e;
      }
    }
  }

  /** Calls {@code abort} if the client is closed before {@code work} is done. */
  void guard(CompletableFuture<?> work, Runnable abort) {
    onClose.add(abort);
    Futures.whenDone(work, () -> onClose.remove(abort));
    if (closed) {
      abort.run();
    }
  }

  void close() {
    closed = true;
    onClose.forEach(Runnable::run);
    var unused = loop.shutdownGracefully(0, LONGEST_CLOSE.toMillis(), MILLISECONDS);
    workers.shutdown();
    long deadline = System.nanoTime() + LONGEST_CLOSE.toNanos();
    List<Thread> others = threads.stream().filter(t -> !t.equals(Thread.currentThread())).toList();
    others.forEach(Thread::interrupt);
    try {
      for (Thread thread : others) {
        NANOSECONDS.timedJoin(thread, deadline - System.nanoTime());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Keeps Netty from also logging a failed handshake, which the caller is told of. */
  private static final class AlreadyReported extends ChannelInboundHandlerAdapter {
    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
      var unused = context.close();
    }
  }

  private final class HttpPipeline extends ChannelInitializer<Channel> {
    private final Address address;

    HttpPipeline(Address address) {
      this.address = address;
    }

    @Override
    protected void initChannel(Channel channel) throws NoSuchAlgorithmException {
      if (address.secure()) {
        SSLContext tls = settings.tls() != null ? settings.tls() : SSLContext.getDefault();
        SSLEngine engine = tls.createSSLEngine(address.host(), address.port());
        engine.setUseClientMode(true);
        SSLParameters parameters = engine.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        engine.setSSLParameters(parameters);
        channel.pipeline().addLast(new SslHandler(engine));
      }
      channel
          .pipeline()
          .addLast(new HttpClientCodec(), new HttpObjectAggregator(Integer.MAX_VALUE));
    }
  }
}
