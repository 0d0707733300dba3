import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.security.ProtectionDomain;

/** An agent that sees every class from the start, and changes none. */
public class Watcher implements ClassFileTransformer {
    static boolean hasSeenLauncher;

    public static void premain(String options, Instrumentation instrumentation) {
        instrumentation.addTransformer(new Watcher());
    }

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] file) {
        hasSeenLauncher |= "sun/launcher/LauncherHelper".equals(name);
        return null;
    }

    public static void main(String[] args) {
        System.out.println("saw the launcher's class: " + hasSeenLauncher);
    }
}
