import java.util.*;
import jdk.internal.vm.*;

/** The library's continuations by themselves, as some frameworks use them. */
public class Generators {
    static final ContinuationScope outer = new ContinuationScope("outer"), inner = new ContinuationScope("inner");

    static List<String> namesOf(StackTraceElement[] frames) {
        return Arrays.stream(frames).map(StackTraceElement::getMethodName).toList();
    }

    static void count(int from) {
        for (long i = from; i < from + 3; i++) {
            System.out.println("at " + i);
            Continuation.yield(i == from + 1 ? outer : inner);
        }
    }

    static void nest() {
        Continuation child = new Continuation(inner, () -> count(10));
        while (!child.isDone()) {
            child.run();
            System.out.println("child " + namesOf(child.getStackTrace()));
        }
    }

    static void pinned() {
        Continuation.pin();
        try {
            Continuation.yield(outer);
        } catch (IllegalStateException e) {
            System.out.println(e.getMessage() + " " + Continuation.isPinned(outer));
        }
        Continuation.unpin();
        try {
            Continuation.unpin();
        } catch (IllegalStateException e) {
            System.out.println("not pinned");
        }
        System.out.println(namesOf(new Throwable().getStackTrace()));
        Continuation.yield(outer);
        throw new ArithmeticException("thrown after a yield");
    }

    public static void main(String[] args) throws Exception {
        Continuation parent = new Continuation(outer, Generators::nest);
        parent.run();
        System.out.println("parent " + namesOf(parent.getStackTrace()));
        System.gc();
        Thread other = new Thread(parent::run);
        other.start();
        other.join();
        System.out.println(parent.isDone());

        Continuation failing = new Continuation(outer, Generators::pinned);
        failing.run();
        try {
            failing.run();
        } catch (ArithmeticException e) {
            System.out.println(e + " " + failing.isDone());
        }
    }
}
