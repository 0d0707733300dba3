import java.util.List;

/** What tour_agent.cpp looks at. Its natives are in the agent's library. */
public class Toured {
    interface Named {}

    static class Sample<T> implements Named {
        static final int CONSTANT = 3;
        private List<T> items;

        synchronized long measure(List<T> given, int extra) {
            long size = given.size() + extra;
            describeThread(Thread.currentThread(), this);
            return size;
        }

        native void absent();
    }

    static class Uninitialised {
        static final int CONSTANT = 7;
    }

    static int watched;

    static native void describeClass(Class<?> type);
    static native void describeThread(Thread thread, Object monitor);
    static native void misuse(Thread unstarted);
    static native void follow(boolean isOn);
    static native void rendezvous(Thread agents);
    static native int wrapped_answer();
    static native void readThroughJni();
    static native void stopAtEnd(java.lang.reflect.Method method, boolean isOn);

    static int answer() {
        return wrapped_answer() + 1;
    }

    static int fail(int depth) {
        if (depth == 0) throw new IllegalStateException();
        return fail(depth - 1);
    }

    static double followed() throws InterruptedException {
        try {
            fail(1);
        } catch (IllegalStateException e) {
            watched++;
        }
        readThroughJni();
        synchronized (Toured.class) {
            Toured.class.wait(1);
        }
        return answer() / 2.0;
    }

    public static void main(String[] args) throws InterruptedException {
        System.out.println(System.getProperty("tour.set"));
        System.out.flush();
        new Sample<String>().measure(List.of("a"), 2);
        Uninitialised.class.getDeclaredMethods();
        for (Class<?> type : List.of(Sample.class, Uninitialised.class, Named.class, Sample[].class, int.class)) describeClass(type);
        misuse(new Thread());
        rendezvous(new Thread("agent's"));

        Object lock = new Object();
        Thread contender = new Thread(() -> { synchronized (lock) { watched--; } }, "contender");
        synchronized (lock) {
            contender.start();
            while (contender.getState() != Thread.State.BLOCKED) Thread.yield();
            Thread.sleep(50);
            describeThread(contender, lock);
        }
        contender.join();

        followed();
        follow(true);
        followed();
        follow(false);
        if (args.length > 0) System.exit(3);
    }
}
