import java.io.*;
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;

/** Threads that block in the library's natives until another thread acts. */
public class Blocking {
    interface Body { void run() throws Exception; }

    static volatile boolean isOver;

    static Thread start(Body body) {
        Thread thread = new Thread(() -> {
            try {
                body.run();
            } catch (Exception e) {
                throw new AssertionError(e);
            }
        });
        thread.start();
        return thread;
    }

    static void socket() throws Exception {
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            start(() -> {
                try (Socket peer = server.accept()) {
                    for (int b; (b = peer.getInputStream().read()) >= 0; ) peer.getOutputStream().write(b + 1);
                }
            });
            try (Socket client = new Socket(server.getInetAddress(), server.getLocalPort())) {
                int value = 0;
                for (int i = 0; i < 100; i++) {
                    client.getOutputStream().write(value);
                    value = client.getInputStream().read();
                }
                System.out.println(value);
            }
        }
    }

    // The writer blocks too.
    static void pipe() throws Exception {
        Pipe pipe = Pipe.open();
        start(() -> {
            try (Pipe.SinkChannel sink = pipe.sink()) { sink.write(ByteBuffer.allocate(1 << 20)); }
        });
        System.out.println(Channels.newInputStream(pipe.source()).readAllBytes().length / 10_485);
    }

    // A thread that comes back from a native must get the turn from one that spins alone.
    static void process() throws Exception {
        Process child = new ProcessBuilder("sh", "-c", "sleep 0.1; exit 100").start();
        start(() -> {
            System.out.println(child.waitFor());
            isOver = true;
        });
        while (!isOver) {}
    }

    static void timer() {
        start(() -> {
            Thread.sleep(20);
            isOver = true;
        });
        while (!isOver) {}
        System.out.println(100);
    }

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "socket" -> socket();
            case "pipe" -> pipe();
            case "process" -> process();
            default -> timer();
        }
    }
}
