import java.nio.ByteBuffer;
import java.util.*;

/** Sums up what a routine gave, with none of the routines under test. */
final class Tally {
    interface Work {
        void run() throws Exception;
    }

    private static final Random random = new Random(1);
    private static long hash;

    static void section(String name, Work work) throws Exception {
        hash = 0;
        work.run();
        System.out.println(name + " " + Long.toHexString(hash));
    }

    static void note(long value) {
        hash = Long.rotateLeft((hash + value + 1) * 0x9e3779b97f4a7c15L, 29);
    }

    static void note(byte[] bytes) {
        note(bytes.length);
        ByteBuffer view = ByteBuffer.wrap(bytes);
        while (view.remaining() >= 8) note(view.getLong());
        while (view.hasRemaining()) note(view.get());
    }

    static void note(Throwable thrown) {
        note(thrown.toString().hashCode());
    }

    static byte[] noise(int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return bytes;
    }

    static byte[] ones(int length) {
        byte[] bytes = new byte[length];
        Arrays.fill(bytes, (byte) -1);
        return bytes;
    }

    static int below(int limit) {
        return random.nextInt(limit);
    }
}
