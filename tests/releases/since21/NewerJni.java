import java.nio.ByteBuffer;

/** What JNI has gained since Java 17. */
public class NewerJni extends Show {
    static native int version();
    static native int getEnv(int version);
    static native boolean isVirtual(Object thread);
    static native long utfLength(String text);
    static native ByteBuffer buffer();

    public static void main(String[] args) {
        System.load(System.getProperty("library"));
        show("version", () -> Integer.toHexString(version()));
        for (int release : new int[] {10, 11, 19, 20, 21, 22, 24, 25}) show("GetEnv " + release, () -> getEnv(release << 16));
        show("virtual", () -> isVirtual(Thread.ofVirtual().unstarted(() -> {})));
        show("not virtual", () -> isVirtual(Thread.currentThread()) + " " + isVirtual(null) + " " + isVirtual("text"));
        show("buffer", () -> buffer() + " " + (char) buffer().get(5));
        if (Runtime.version().feature() >= 24) show("length", () -> utfLength("a\0\u00e9\u20ac"));
    }
}
