import static org.objectweb.asm.Opcodes.V1_8;

import java.io.FileInputStream;
import java.io.IOException;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.PriorityQueue;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.objectweb.asm.ClassWriter;
import sun.misc.Unsafe;

/** Exhaustion KIND takes all there is of something, prints the error, gives it back, and shows that the VM goes on. */
public final class Exhaustion {
    /** Takes even the crumbs, and then needs a collection and code that has never run. */
    private static void memory() throws ReflectiveOperationException {
        Field field = Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        Unsafe unsafe = (Unsafe) field.get(null);
        long newest = 0;
        OutOfMemoryError error = null;
        for (long size = 1 << 26; size >= 16; size /= 4) {
            try {
                while (true) {
                    long block = unsafe.allocateMemory(size);
                    unsafe.putLong(block, newest);
                    newest = block;
                }
            } catch (OutOfMemoryError e) {
                error = e;
            }
        }
        System.gc();
        System.out.println(new PriorityQueue<>(List.of(error.getClass().getName())).peek());
        while (newest != 0) {
            long block = newest;
            newest = unsafe.getLong(block);
            unsafe.freeMemory(block);
        }
    }

    private static void classes() {
        ClassWriter writer = Subject.newClass(V1_8, "Bulky", Subject.OBJECT);
        for (int i = 0; i < 2_000; i++) {
            Subject.addMethod(writer, "m" + i, "", 0);
        }
        byte[] bytes = writer.toByteArray();
        List<Class<?>> kept = new ArrayList<>();
        try {
            while (true) {
                kept.add(new Subject().define(bytes));
            }
        } catch (OutOfMemoryError e) {
            kept.clear();
            System.gc();
            System.out.println(e);
        }
        new Subject().define(bytes);
    }

    private static void threads() throws InterruptedException {
        CountDownLatch end = new CountDownLatch(1);
        List<Thread> started = new ArrayList<>();
        try {
            while (true) {
                Thread thread = new Thread(() -> {
                    try {
                        end.await();
                    } catch (InterruptedException e) {
                        throw new AssertionError(e);
                    }
                });
                thread.start();
                started.add(thread);
            }
        } catch (OutOfMemoryError e) {
            System.gc();
            System.out.println(e);
        }
        end.countDown();
        for (Thread thread : started) {
            thread.join();
        }
    }

    private static void descriptors() throws IOException {
        List<FileInputStream> open = new ArrayList<>();
        try {
            while (true) {
                open.add(new FileInputStream("/dev/null"));
            }
        } catch (IOException e) {
            System.gc();
            System.out.println(String.format("%s", e));
        }
        for (FileInputStream file : open) {
            file.close();
        }
    }

    public static void main(String[] arguments) throws Exception {
        switch (arguments[0]) {
            case "memory" -> memory();
            case "classes" -> classes();
            case "threads" -> threads();
            default -> descriptors();
        }
        System.out.println("afterwards " + IntStream.range(0, 100).mapToObj(Integer::toString).distinct().count());
    }
}
