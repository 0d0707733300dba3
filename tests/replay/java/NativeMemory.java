// Memory outside the heap: never written, written by another process, cut off, and larger than a recording remembers.
import java.io.*;
import java.lang.invoke.*;
import java.nio.*;
import java.nio.channels.FileChannel;
import java.nio.file.*;
import java.util.*;
import sun.misc.Unsafe;

public class NativeMemory {
    public static class Defined {
        @Override
        public String toString() {
            return "defined from a direct buffer";
        }
    }

    static void shared() throws Exception {
        try (var file = new RandomAccessFile("shared", "rw")) {
            MappedByteBuffer map = file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, 20_000);
            Process writer = new ProcessBuilder("dd", "if=/dev/urandom", "of=shared", "bs=1", "count=9000", "conv=notrunc").start();
            long polls = 0;
            while (map.getLong(8992) == 0) polls++;
            writer.waitFor();
            VarHandle ints = MethodHandles.byteBufferViewVarHandle(int[].class, ByteOrder.nativeOrder());
            System.out.println(polls + " " + ints.compareAndExchange(map, 4096, 0, 1) + " " + map.hashCode());
            file.setLength(0);
            try {
                System.out.println(map.getLong(15_000));
            } catch (InternalError e) {
                System.out.println("the mapping is gone");
            }
        }
    }

    static void raw() throws Exception {
        var field = Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        Unsafe unsafe = (Unsafe) field.get(null);
        long size = 600L << 20, block = unsafe.allocateMemory(size), sum = unsafe.getLong(unsafe.allocateMemory(64));
        Random random = new Random();
        for (long at = 0; at < size; at += 1 << 20) unsafe.putLong(block + at, random.nextLong());
        for (long at = 0; at < size; at += 1 << 20) sum = sum * 31 + unsafe.getLong(block + at);
        long edge = (block | (256 << 20) - 1) + 1;
        for (int i = 0; i < 2000; i++) {
            unsafe.putInt(edge - random.nextInt(8), random.nextInt());
            sum = sum * 31 + unsafe.getLong(edge - random.nextInt(12)) + unsafe.getByte(edge + (256 << 20) + random.nextInt(4));
        }
        System.out.println(block + " " + sum);
        unsafe.freeMemory(block);
    }

    // Overlapping copies in both directions, and swapped ones, against the same on the heap.
    static void copies() {
        Random random = new Random();
        byte[] model = new byte[30_000];
        random.nextBytes(model);
        ByteBuffer direct = ByteBuffer.allocateDirect(model.length).put(0, model);
        for (int i = 0; i < 200; i++) {
            int length = random.nextInt(15_000), from = random.nextInt(15_000), to = random.nextInt(15_000);
            System.arraycopy(model, from, model, to, length);
            direct.put(to, direct, from, length);
        }
        int[] swapped = new int[model.length / 4];
        direct.asIntBuffer().get(swapped);
        System.out.println(direct.equals(ByteBuffer.wrap(model)) + " " + ByteBuffer.wrap(model).asIntBuffer().equals(IntBuffer.wrap(swapped)));
    }

    static void define() throws Exception {
        byte[] bytes = NativeMemory.class.getResourceAsStream("NativeMemory$Defined.class").readAllBytes();
        ByteBuffer direct = ByteBuffer.allocateDirect(bytes.length + 7).put(7, bytes).position(7);
        System.out.println(new ClassLoader(null) {
            Class<?> define() {
                return defineClass(null, direct, null);
            }
        }.define().getConstructor().newInstance());
    }

    static void channels() throws IOException {
        FileChannel out = new FileOutputStream(FileDescriptor.out).getChannel();
        out.write(ByteBuffer.wrap("one buffer\n".getBytes()));
        out.write(new ByteBuffer[] {ByteBuffer.wrap("two ".getBytes()), ByteBuffer.wrap("buffers\n".getBytes())});
        try (FileChannel in = FileChannel.open(Files.writeString(Path.of("text"), "a transfer\n"))) {
            in.transferTo(0, in.size(), out);
        }
    }

    public static void main(String[] args) throws Exception {
        shared();
        raw();
        copies();
        define();
        channels();
    }
}
