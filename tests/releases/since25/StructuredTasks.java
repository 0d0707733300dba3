import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.*;
import java.util.concurrent.*;

/** Subtasks inherit scoped values, and a dump shows them with their locks. */
public class StructuredTasks extends Show {
    static final ScopedValue<String> user = ScopedValue.newInstance();
    static final CountDownLatch dumped = new CountDownLatch(1);
    static volatile Thread holder;

    static String hold() throws InterruptedException {
        synchronized (StructuredTasks.class) {
            holder = Thread.currentThread();
            holder.setName("holder");
            dumped.await();
        }
        return user.get();
    }

    static Object dumpOfHolder() throws Exception {
        while (holder == null || holder.getState() != Thread.State.WAITING) Thread.sleep(1);
        Path file = Path.of("threads.txt").toAbsolutePath();
        ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
            .dumpThreads(file.toString(), HotSpotDiagnosticMXBean.ThreadDumpFormat.TEXT_PLAIN);
        return Files.readAllLines(file).stream().dropWhile(line -> !line.contains("\"holder\"")).takeWhile(line -> !line.isEmpty())
            .filter(line -> !line.contains("at java.base")).map(line -> line.replaceAll("#\\d+|@\\w+| \\d{4}-.*", "")).toList();
    }

    public static void main(String[] args) throws Exception {
        ScopedValue.where(user, "ada").call(() -> {
            try (var scope = StructuredTaskScope.open()) {
                var subtask = scope.fork(StructuredTasks::hold);
                show("dump", StructuredTasks::dumpOfHolder);
                dumped.countDown();
                scope.join();
                show("inherited", subtask::get);
            }
            return null;
        });
    }
}
