import java.net.*;
import java.nio.file.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;

/** No schedule makes one of these methods fail. */
public class Sound extends Threads {
    static int count;
    static volatile boolean isDone;

    public static void main(String[] args) throws Throwable {
        runCase(Sound.class, args[0]);
    }

    /** The count of attempts keeps it from being seen as a spin. */
    static void spinLock() throws Exception {
        AtomicBoolean lock = new AtomicBoolean();
        Body body = () -> {
            for (int attempts = 0; !lock.compareAndSet(false, true); ) attempts++;
            count++;
            lock.set(false);
        };
        together(body, body, body);
        check(count == 3);
    }

    static void spinsForAnHour() throws Exception {
        long start = System.nanoTime();
        together(() -> {
            TimeUnit.HOURS.sleep(1);
            isDone = true;
        }, () -> {
            while (!isDone) Thread.yield();
        }, () -> {
            while (!isDone) Thread.onSpinWait();
        });
        check(System.nanoTime() - start >= TimeUnit.HOURS.toNanos(1));
    }

    static void timeouts() throws Exception {
        ScheduledExecutorService pool = Executors.newScheduledThreadPool(2);
        CountDownLatch ticks = new CountDownLatch(5);
        pool.scheduleAtFixedRate(ticks::countDown, 10, 10, TimeUnit.MILLISECONDS);
        check(ticks.await(100, TimeUnit.MILLISECONDS));
        check(pool.submit(() -> 7).get(50, TimeUnit.MILLISECONDS) == 7);
        pool.shutdown();
        check(pool.awaitTermination(50, TimeUnit.MILLISECONDS));
    }

    static void playUntilDone(Semaphore own, Semaphore other) throws InterruptedException {
        while (!isDone) {
            own.acquire();
            other.release();
        }
        other.release(2);
    }

    /** The first two could keep the third from ever running. */
    static void pingPong() throws Exception {
        Semaphore left = new Semaphore(1), right = new Semaphore(0);
        together(() -> playUntilDone(left, right), () -> playUntilDone(right, left), () -> isDone = true);
    }

    static void worksUntilTimer() throws Exception {
        together(() -> {
            while (!isDone) count++;
        }, () -> {
            Thread.sleep(5);
            isDone = true;
        });
    }

    static void longWork() throws Exception {
        FutureTask<Long> task = new FutureTask<>(() -> {
            long sum = 0;
            for (int i = 0; i < 12_000_000; i++) sum += i;
            return sum;
        });
        new Thread(task).start();
        task.get(10, TimeUnit.SECONDS);
    }

    static void socket() throws Exception {
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            together(() -> {
                try (Socket client = server.accept()) {
                    check(client.getInputStream().read() == 7);
                }
            }, () -> {
                try (Socket client = new Socket(server.getInetAddress(), server.getLocalPort())) {
                    client.getOutputStream().write(7);
                    client.getInputStream().read();
                }
            });
        }
    }

    static void temporaryFile() throws Exception {
        Path file = Files.createTempFile(Path.of("."), "made", "first");
        together(() -> { });
        Files.delete(file);
    }
}
