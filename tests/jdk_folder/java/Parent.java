import java.io.File;
import java.util.ArrayList;
import java.util.List;

/** Starts its arguments as a child, in another folder and with no environment but where the VM keeps its files. */
public class Parent {
    public static void main(String[] arguments) throws Exception {
        List<String> command = new ArrayList<>();
        for (String word : arguments) {
            command.add(word.replace("{home}", System.getProperty("java.home"))
                    .replace("{classes}", System.getProperty("java.class.path"))
                    .replace("{self}", ProcessHandle.current().info().command().orElseThrow()));
        }
        ProcessBuilder builder = new ProcessBuilder(command).directory(new File("/")).redirectErrorStream(true);
        if (!Boolean.getBoolean("inherit")) builder.environment().keySet().removeIf(name -> !name.startsWith("XDG_"));
        Process child = builder.start();
        System.out.write(child.getInputStream().readAllBytes());
        System.out.flush();
        System.exit(child.waitFor());
    }
}
