import java.lang.module.Configuration;
import java.lang.module.ModuleDescriptor;
import java.security.SecureClassLoader;
import java.util.Comparator;
import java.util.List;
import java.util.ServiceLoader;
import java.util.function.Supplier;
import java.util.spi.ToolProvider;

/** Prints what a kept boot could get wrong: identities, hashes, modules, and this run's own surroundings. */
public class Booted {
    record Mark(String subject, int points) {}

    public static void main(String[] args) throws Exception {
        ClassLoader loader = ClassLoader.getSystemClassLoader();
        Supplier<Object> fresh = Object::new;
        System.out.println(List.of(fresh.get(), fresh, loader, loader.getParent(), loader.getUnnamedModule()));
        System.out.println(ClassLoader.class.hashCode() + " " + SecureClassLoader.class.hashCode() + " " + Booted.class.hashCode());

        Module base = Object.class.getModule(), sql = java.sql.Date.class.getModule();
        System.out.println(sql + " " + sql.getClassLoader().getName() + " " + sql.canRead(base) + " " + base.canRead(sql));
        System.out.println(base.getName() == "java.base");
        System.out.println(base.isExported("java.lang") + " " + base.isExported("jdk.internal.misc"));
        System.out.println(ModuleLayer.boot().parents().get(0) == ModuleLayer.empty());
        System.out.println(ModuleLayer.boot().configuration().parents().get(0) == Configuration.empty());
        System.out.println(sql.getDescriptor().requires().stream()
                .filter(each -> each.modifiers().contains(ModuleDescriptor.Requires.Modifier.TRANSITIVE))
                .map(ModuleDescriptor.Requires::name).sorted().toList());
        System.out.println(ServiceLoader.load(ToolProvider.class).stream().anyMatch(tool -> tool.get().name().equals("jar")));

        System.out.println(List.of(new Mark("b", 2), new Mark("a", 1)).stream().sorted(Comparator.comparing(Mark::subject)).toList());
        System.out.println(String.format("%,d", 1234567) + " " + System.getProperty("secret") + " " + System.getenv("SECRET"));
        System.out.println(System.getProperty("user.dir") + " " + loader.getResource("Booted.class"));
    }
}
