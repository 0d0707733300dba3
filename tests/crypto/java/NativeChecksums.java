import java.nio.ByteBuffer;
import java.util.List;
import java.util.zip.*;

/** Calls each JNI method of CRC32 and Adler32 as often as the argument says. */
public class NativeChecksums {
    public static void main(String[] args) {
        ByteBuffer direct = ByteBuffer.allocateDirect(100);
        for (Checksum sum : List.of(new CRC32(), new Adler32())) {
            for (int i = Integer.parseInt(args[0]); i > 0; i--) {
                sum.update(i);
                sum.update(new byte[100]);
                sum.update(direct.rewind());
            }
            System.out.println(sum.getValue());
        }
    }
}
