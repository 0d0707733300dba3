import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import javax.net.ssl.SSLContext;

/** Says which VM it is on, and then does what the argument names. */
public class Where {
    public static void main(String[] arguments) throws Exception {
        System.out.println(System.getProperty("java.vm.name").split(" ")[0] + " " + Runtime.version().feature());
        switch (arguments.length == 0 ? "" : arguments[0]) {
            case "home" -> System.out.println(System.getProperty("java.home"));
            case "environment" -> System.out.println(System.getenv());
            case "files" -> readFilesOfJavaHome();
            default -> { }
        }
    }

    private static void readFilesOfJavaHome() throws Exception {
        System.out.println(ZoneId.of("Europe/Paris").getRules().getTransitions().size());
        System.out.println(SSLContext.getDefault().getProtocol());
        System.out.println(Object.class.getResourceAsStream("Object.class").readAllBytes().length);
        System.out.println(Files.size(Path.of(System.getProperty("java.home"), "conf/security/java.security")));
        long images = Files.readAllLines(Path.of("/proc/self/maps")).stream().filter(line -> line.endsWith("/modules")).count();
        System.out.println("mappings of the image: " + images);
    }
}
