import com.sun.tools.attach.VirtualMachine;

/** Attaches the agent to its own VM, and then runs another of these programs. */
public class Attached {
    public static void main(String[] args) throws Exception {
        VirtualMachine self = VirtualMachine.attach(String.valueOf(ProcessHandle.current().pid()));
        try {
            self.loadAgent(args[0] + ".absent");
        } catch (com.sun.tools.attach.AgentLoadException e) {
            System.out.println(e.getMessage());
        }
        self.loadAgent(args[0], "late");
        self.detach();
        Class.forName(args[1]).getMethod("main", String[].class).invoke(null, (Object) new String[0]);
    }
}
