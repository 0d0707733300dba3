import java.nio.channels.FileChannel;
import java.nio.file.*;
import java.util.zip.CRC32C;

/** Takes the checksum of a mapped file, before and after that is cut short. */
public class ShortenedFile {
    public static void main(String[] args) throws Exception {
        try (FileChannel file = FileChannel.open(Files.write(Path.of("mapped"), new byte[1 << 16]),
                 StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            var buffer = file.map(FileChannel.MapMode.READ_ONLY, 0, file.size());
            for (int round = 0; round < 3; round++) {
                try {
                    new CRC32C().update(buffer.rewind());
                    System.out.println("read");
                } catch (InternalError fault) {
                    System.out.println("fault");
                }
                file.truncate(1 << 12);
            }
        }
    }
}
