import java.util.ArrayList;
import java.util.List;

/** What the programs here have in common. */
class Threads {
    interface Body {
        void run() throws Exception;
    }

    static void together(Body... bodies) throws InterruptedException {
        List<Thread> threads = new ArrayList<>();
        for (Body body : bodies) {
            threads.add(new Thread(() -> {
                try {
                    body.run();
                } catch (Exception e) {
                    throw new IllegalStateException(e);
                }
            }));
        }
        for (Thread thread : threads) thread.start();
        for (Thread thread : threads) thread.join();
    }

    static void check(boolean holds) {
        if (!holds) throw new AssertionError();
    }

    /** Runs the static method of that name, and throws what it throws. */
    static void runCase(Class<?> program, String name) throws Throwable {
        try {
            program.getDeclaredMethod(name).invoke(null);
        } catch (java.lang.reflect.InvocationTargetException e) {
            throw e.getCause();
        }
    }
}
