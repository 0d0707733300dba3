import com.sun.tools.attach.VirtualMachine;
import java.util.List;

/** Attaches to itself, directly or as Mockito does, from a JVM that it starts with the given command. */
public class Attacher {
  public static void main(String[] arguments) throws Exception {
    String self = Long.toString(ProcessHandle.current().pid());
    System.setProperty("answer", "42");
    if (arguments.length == 0) {
      ask(self);
    } else if (arguments[0].equals("ask")) {
      ask(arguments[1]);
    } else {
      var command = new java.util.ArrayList<>(List.of(arguments));
      command.addAll(List.of("-cp", System.getProperty("java.class.path"), "Attacher", "ask", self));
      Process child = new ProcessBuilder(command).redirectErrorStream(true).start();
      System.out.print(new String(child.getInputStream().readAllBytes()));
      child.waitFor();
    }
  }

  static void ask(String process) throws Exception {
    VirtualMachine target = VirtualMachine.attach(process);
    System.out.println(target.getSystemProperties().getProperty("answer"));
    System.out.println(target.getAgentProperties().getProperty("sun.java.command").split(" ")[0]);
    target.detach();
  }
}
