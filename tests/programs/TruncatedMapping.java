import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.*;

/** Touching a mapped file beyond its new end is an error that the program can catch, each time. */
public class TruncatedMapping {
    static void attempt(String what, Runnable access) {
        try {
            access.run();
            Thread.sleep(1); // HotSpot delivers the error at a later call into the VM.
            System.out.println(what + " passed");
        } catch (InternalError | InterruptedException e) {
            System.out.println(what + " " + e.getClass());
        }
    }

    public static void main(String[] args) throws Exception {
        try (FileChannel file = FileChannel.open(Files.createTempFile("mapped", null), StandardOpenOption.READ,
                StandardOpenOption.WRITE, StandardOpenOption.DELETE_ON_CLOSE)) {
            MappedByteBuffer buffer = file.map(FileChannel.MapMode.READ_WRITE, 0, 1 << 20);
            buffer.putInt(0, 42);
            file.truncate(4);
            attempt("get", () -> buffer.getLong(1 << 19));
            attempt("put", () -> buffer.put(1 << 19, (byte) 1));
            attempt("copy", () -> buffer.get(1 << 19, new byte[4096]));
            System.out.println(buffer.getInt(0));
        }
    }
}
