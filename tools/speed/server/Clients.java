import java.io.*;
import java.net.*;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.atomic.*;

/** Starts the server, keeps connections to it busy, and checks each answer. Arguments: connections, minutes, the command. */
public class Clients {
    static final AtomicLong open = new AtomicLong(), answers = new AtomicLong(), errors = new AtomicLong();

    static String readLine(InputStream in) throws IOException {
        StringBuilder line = new StringBuilder();
        for (int c; (c = in.read()) != '\n'; line.append((char) c)) {
            if (c < 0) throw new EOFException();
        }
        return line.toString().strip();
    }

    static void converse(int port, int number) {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            socket.setSoTimeout(120_000);
            open.incrementAndGet();
            InputStream in = new BufferedInputStream(socket.getInputStream(), 256);
            for (Random random = new Random(number); ; answers.incrementAndGet()) {
                String echo = Long.toString(random.nextLong());
                socket.getOutputStream().write(
                    "GET /?wait=%d&echo=%s HTTP/1.1\r\nHost: localhost\r\n\r\n".formatted(random.nextInt(20_000), echo).getBytes());
                String status = readLine(in);
                while (!readLine(in).isEmpty()) {}
                String body = new String(in.readNBytes(echo.length()));
                if (!status.equals("HTTP/1.1 200") || !body.equals(echo)) throw new IOException(status + ": " + body);
            }
        } catch (IOException e) {
            if (errors.getAndIncrement() < 10) System.err.println(e);
        }
    }

    static String residentSize(Process process) throws IOException {
        return Files.readAllLines(Path.of("/proc/" + process.pid() + "/status")).stream()
            .filter(line -> line.startsWith("VmRSS")).map(line -> Long.parseLong(line.replaceAll("\\D", "")) / 1024 + " MB")
            .findAny().orElse("ended");
    }

    public static void main(String[] args) throws Exception {
        Process server = new ProcessBuilder(Arrays.copyOfRange(args, 2, args.length)).redirectError(ProcessBuilder.Redirect.INHERIT).start();
        int port = Integer.parseInt(readLine(server.getInputStream()));
        for (int i = 0; i < Integer.parseInt(args[0]); i++) {
            int number = i;
            Thread.startVirtualThread(() -> converse(port, number));
            Thread.sleep(1);
        }
        for (int minute = 1; minute <= Integer.parseInt(args[1]); minute++) {
            Thread.sleep(60_000);
            System.out.printf("minute %d: %s connections, %s answers, %s errors, %s%n", minute, open, answers, errors, residentSize(server));
            if (minute != 1 && minute != Integer.parseInt(args[1])) continue;
            server.getOutputStream().write(0);
            server.getOutputStream().flush();
            System.out.printf("  after a collection: %s MB of heap, %s%n", readLine(server.getInputStream()), residentSize(server));
        }
        Runtime.getRuntime().halt(errors.get() == 0 ? 0 : 1);
    }
}
