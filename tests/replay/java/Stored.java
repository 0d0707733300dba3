// The program of the recordings in stored/. It is small, but has an event of nearly each kind. Run it with -Xmx16m.
import java.io.*;
import java.lang.ref.WeakReference;
import java.nio.file.*;
import java.util.*;
import java.util.zip.*;

public class Stored {
    static long shared;
    static int depth;

    static void descend() {
        depth++;
        descend();
    }

    public static void main(String[] args) throws Exception {
        Random random = new Random();
        Runnable race = () -> {
            for (int i = 0; i < 8_000_000; i++) shared = shared * 31 + i;
        };
        Thread other = new Thread(race);
        other.start();
        race.run();
        other.join();
        System.out.println("race " + shared + " " + new Object().hashCode() + " " + Set.of("a", "b", "c"));

        WeakReference<Object> weak = new WeakReference<>(new Object());
        int rounds = 0;
        for (; weak.get() != null; rounds++) ("word" + new byte[random.nextInt(100_000)].length).intern();
        List<byte[]> hoard = new ArrayList<>();
        try {
            while (true) hoard.add(new byte[100_000]);
        } catch (OutOfMemoryError e) {
            int count = hoard.size();
            hoard.clear();
            System.out.println("heap " + rounds + " " + count);
        }
        try {
            descend();
        } catch (StackOverflowError e) {
            System.out.println("stack " + depth);
        }

        Path file = Path.of("stored.gz");
        try (var out = new GZIPOutputStream(Files.newOutputStream(file))) {
            out.write(("time " + System.currentTimeMillis()).getBytes());
        }
        try (var in = new GZIPInputStream(new FileInputStream(file.toFile()))) {
            System.out.println(new String(in.readAllBytes()));
        }
        Files.delete(file);
        try {
            Files.size(file);
        } catch (NoSuchFileException e) {
            System.out.println(e);
        }
        System.exit(3);
    }
}
