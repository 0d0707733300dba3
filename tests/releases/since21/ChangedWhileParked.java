import java.lang.instrument.*;
import java.lang.ref.*;
import java.nio.charset.StandardCharsets;
import java.util.*;
import java.util.concurrent.*;

/** It is its own agent. Classes are redefined and dropped while hot frames of theirs are frozen. */
public class ChangedWhileParked {
    static Instrumentation instrumentation;

    public static void premain(String options, Instrumentation given) {
        instrumentation = given;
    }

    public static class Subject implements java.util.function.Function<Runnable, String> {
        static String word() {
            return "first";
        }

        static String descend(int depth, Runnable pause) {
            if (depth > 0) return descend(depth - 1, pause).equals(word()) ? word() : "differs";
            pause.run();
            return word();
        }

        public String apply(Runnable pause) {
            return word() + " " + descend(60, pause) + " " + word() + " first".strip();
        }
    }

    static byte[] subjectSaying(String word) throws Exception {
        byte[] file = ChangedWhileParked.class.getResourceAsStream("ChangedWhileParked$Subject.class").readAllBytes();
        return new String(file, StandardCharsets.ISO_8859_1).replace("first", word).getBytes(StandardCharsets.ISO_8859_1);
    }

    static class Loader extends ClassLoader {
        Class<?> define(byte[] file) {
            return defineClass(null, file, 0, file.length);
        }
    }

    static final Semaphore parked = new Semaphore(0), released = new Semaphore(0);

    @SuppressWarnings("unchecked")
    static Future<String> park(Class<?> type) throws Exception {
        var subject = (java.util.function.Function<Runnable, String>) type.getConstructor().newInstance();
        boolean[] isHot = {false};
        Runnable pause = () -> {
            if (!isHot[0]) return;
            parked.release();
            released.acquireUninterruptibly();
        };
        FutureTask<String> task = new FutureTask<>(() -> {
            for (int i = 0; i < 3000; i++) subject.apply(pause);
            isHot[0] = true;
            return subject.apply(pause);
        });
        Thread thread = Thread.startVirtualThread(task);
        parked.acquire();
        while (thread.getState() != Thread.State.WAITING) Thread.sleep(1);
        return task;
    }

    public static void main(String[] args) throws Exception {
        Reference<Class<?>> type;
        List<Future<String>> results = new ArrayList<>();
        {
            Class<?> defined = new Loader().define(subjectSaying("first"));
            type = new WeakReference<>(defined);
            for (String word : List.of("other", "third", "final")) {
                results.add(park(defined));
                instrumentation.redefineClasses(new ClassDefinition(defined, subjectSaying(word)));
                System.gc();
            }
            defined = null;
        }
        System.gc();
        System.out.println("unloaded while parked: " + type.refersTo(null));
        released.release(results.size());
        for (Future<String> result : results) System.out.println(result.get());
        for (int i = 0; i < 2000 && !type.refersTo(null); i++, Thread.sleep(2)) System.gc();
        System.out.println("unloaded afterwards: " + type.refersTo(null));
    }
}
