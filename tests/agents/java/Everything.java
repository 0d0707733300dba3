import static org.objectweb.asm.Opcodes.*;

import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import java.util.Arrays;
import java.util.jar.JarFile;
import java.util.stream.IntStream;
import org.objectweb.asm.tree.*;

/** Makes every method of the library, loaded or not, count its calls in a class that it adds to the boot class path. */
public class Everything implements ClassFileTransformer {
    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] file) {
        return loader != null || name.equals("Calls") ? null : Agent.rewritten(file, Everything::addCounts);
    }

    static void addCounts(ClassNode node) {
        for (MethodNode method : node.methods) {
            if (method.instructions.size() == 0) continue;
            InsnList count = new InsnList();
            count.add(new FieldInsnNode(GETSTATIC, "Calls", "count", "J"));
            count.add(new InsnNode(LCONST_1));
            count.add(new InsnNode(LADD));
            count.add(new FieldInsnNode(PUTSTATIC, "Calls", "count", "J"));
            method.instructions.insert(count);
        }
    }

    public static void main(String[] args) throws Exception {
        Agent.instrumentation.appendToBootstrapClassLoaderSearch(new JarFile(args[0]));
        System.out.println("loader " + Calls.class.getClassLoader());
        Everything transformer = new Everything();
        transformer.transform(null, "", null, null, Agent.fileOf("Everything"));  // So that ASM is loaded by now.
        Agent.instrumentation.addTransformer(transformer, true);
        Agent.instrumentation.retransformClasses(Arrays.stream(Agent.instrumentation.getAllLoadedClasses())
            .filter(Agent.instrumentation::isModifiableClass).toArray(Class<?>[]::new));

        long before = Calls.count;
        for (int i = 0; i < 100_000; i++) new Object();
        System.out.println("constructors " + (Calls.count - before >= 100_000));
        System.out.println(String.format("%,d", IntStream.range(0, 50_000).mapToObj(String::valueOf).filter(text -> text.matches(".*7")).count()));
    }
}
