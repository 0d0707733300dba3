import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;

/** A critical function is given addresses in the heap, while another thread collects. */
public class CriticalCalls extends ForeignCalls {
    public static void main(String[] args) throws Throwable {
        MethodHandle countUp = function("count_up", FunctionDescriptor.of(JAVA_INT, ADDRESS, JAVA_INT, JAVA_INT),
            Linker.Option.critical(true), Linker.Option.captureCallState("errno"));
        Thread collector = Thread.ofPlatform().start(() -> {
            for (int i = 0; i < 10; i++) System.gc();
        });
        int wrong = 0;
        do {
            int[] numbers = new int[6];
            int[] state = new int[1];
            countUp.invoke(MemorySegment.ofArray(state), MemorySegment.ofArray(numbers).asSlice(8), 4, 17);
            if (!Arrays.equals(numbers, new int[] {0, 0, 0, 1, 2, 3}) || state[0] != 17) wrong++;
        } while (collector.isAlive());
        System.out.println(wrong + " wrong");

        MemorySegment outside = arena.allocateFrom(JAVA_INT, 5, 5, 5);
        MemorySegment state = arena.allocate(JAVA_INT);
        countUp.invoke(state, outside, 3, 4);
        System.out.println(Arrays.toString(outside.toArray(JAVA_INT)) + state.get(JAVA_INT, 0));
    }
}
