import java.lang.management.*;
import java.net.*;
import java.time.Duration;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;

public class VirtualThreads extends Show {
    static <T> T inVirtualThread(Callable<T> body) throws Exception {
        FutureTask<T> task = new FutureTask<>(body);
        Thread.ofVirtual().name("worker").start(task).join();
        return task.get();
    }

    static Object identity() {
        Thread self = Thread.currentThread();
        return List.of(self.isVirtual(), self.isDaemon(), self.getName(), self.getPriority(), self.getThreadGroup().getName());
    }

    static void rest() {
        while (!Thread.currentThread().isInterrupted()) LockSupport.park();
    }

    static Object fromOutside() throws Exception {
        ThreadMXBean bean = ManagementFactory.getThreadMXBean();
        Thread thread = Thread.ofVirtual().unstarted(VirtualThreads::rest);
        List<Object> seen = new ArrayList<>(List.of(thread.getState()));
        thread.start();
        while (thread.getState() != Thread.State.WAITING) Thread.sleep(1);
        seen.add(Arrays.stream(thread.getStackTrace()).map(StackTraceElement::getMethodName)
            .dropWhile(name -> !name.equals("rest")).toList());
        seen.add(Thread.getAllStackTraces().containsKey(thread));
        seen.add(bean.getThreadInfo(thread.threadId()));
        seen.add(bean.getThreadCount() == bean.getAllThreadIds().length);
        thread.interrupt();
        seen.addAll(List.of(thread.join(Duration.ofMinutes(1)), thread.getState(), thread.getStackTrace().length));
        return seen;
    }

    /** None can finish until all have started. */
    static Object allAtOnce(int count) {
        CountDownLatch started = new CountDownLatch(count);
        AtomicLong sum = new AtomicLong();
        try (ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int i = 0; i < count; i++) {
                int number = i;
                executor.submit(() -> {
                    started.countDown();
                    started.await();
                    Thread.sleep(Duration.ofNanos(1500));
                    return sum.addAndGet(number);
                });
            }
        }
        return sum;
    }

    static Object echo() throws Exception {
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Thread.startVirtualThread(new FutureTask<>(() -> {
                try (Socket client = server.accept()) {
                    return client.getInputStream().transferTo(client.getOutputStream());
                }
            }));
            try (Socket socket = new Socket(server.getInetAddress(), server.getLocalPort())) {
                socket.getOutputStream().write("ping".getBytes());
                String answer = new String(socket.getInputStream().readNBytes(4));
                // An interrupt ends a virtual thread's read, and not a platform thread's.
                Thread.currentThread().interrupt();
                show("interrupted read", () -> socket.getInputStream().read());
                return answer;
            }
        }
    }

    static Object sleepsForMilliseconds() throws Exception {
        long start = System.nanoTime();
        Thread.sleep(20);
        return System.nanoTime() - start >= 20_000_000;
    }

    public static void main(String[] args) throws Exception {
        InheritableThreadLocal<String> local = new InheritableThreadLocal<>();
        local.set("inherited");
        show("identity", () -> inVirtualThread(VirtualThreads::identity));
        show("local", () -> inVirtualThread(local::get));
        show("walk", () -> inVirtualThread(() -> StackWalker.getInstance().walk(all -> all.map(f -> f.getMethodName()).toList())));
        show("from outside", VirtualThreads::fromOutside);
        show("all at once", () -> allAtOnce(1000));
        show("echo", () -> inVirtualThread(VirtualThreads::echo));
        show("sleep", VirtualThreads::sleepsForMilliseconds);
        Thread.ofVirtual().uncaughtExceptionHandler((thread, e) -> System.out.println("handled " + e)).start(() -> {
            throw new IllegalStateException();
        }).join();
        Thread.startVirtualThread(VirtualThreads::rest); // The VM does not wait for it.
    }
}
