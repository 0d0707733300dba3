import java.lang.management.*;
import java.net.*;
import java.time.Instant;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.LockSupport;

/** Programs that read the clock and wait for it. */
public class Timed {
    static final long HOUR = 3_600_000;
    static long rounds;

    static void printHour() { System.out.println(Instant.now().toString().substring(0, 13)); }

    static void waits() throws Exception {
        printHour();
        Thread.sleep(HOUR);
        printHour();
        synchronized (Timed.class) { Timed.class.wait(HOUR); }
        printHour();
        LockSupport.parkUntil(System.currentTimeMillis() + HOUR);
        printHour();
        new CountDownLatch(1).await(1, TimeUnit.DAYS);
        printHour();
        System.out.println(ManagementFactory.getRuntimeMXBean().getUptime() / HOUR);
    }

    static void timers() throws Exception {
        ScheduledExecutorService pool = Executors.newScheduledThreadPool(2);
        Queue<Long> seen = new ConcurrentLinkedQueue<>();
        pool.scheduleAtFixedRate(() -> seen.add(rounds), 0, 1, TimeUnit.MILLISECONDS);
        while (seen.size() < 10) rounds++;
        pool.shutdownNow();
        System.gc();
        long collecting = 0;
        for (var bean : ManagementFactory.getGarbageCollectorMXBeans()) collecting += bean.getCollectionTime();
        System.out.println(seen + " " + System.nanoTime() + " " + collecting + " "
            + ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime());
    }

    static void socketTimeout() throws Exception {
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            server.setSoTimeout(50);
            long start = System.nanoTime();
            try {
                server.accept();
            } catch (SocketTimeoutException e) {
                System.out.println((System.nanoTime() - start) / 10_000_000);
            }
        }
    }

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "waits" -> waits();
            case "timers" -> timers();
            case "socket" -> socketTimeout();
            default -> System.out.println(new ProcessBuilder("sleep", "0.2").start().waitFor(1, TimeUnit.HOURS));
        }
    }
}
