import com.sun.jdi.*;
import com.sun.jdi.event.*;
import com.sun.jdi.request.*;
import java.util.*;

/** Starts a program under JDWP and waits for its events. */
class JdiSession {
    static VirtualMachine vm;
    static EventRequestManager requests;

    interface Script {
        void run(Process process, ReferenceType mainClass) throws Exception;
    }

    static <E extends Event> E await(Class<E> kind) throws InterruptedException {
        for (vm.resume(); ; vm.resume()) {
            for (Event event : vm.eventQueue().remove()) {
                if (kind.isInstance(event)) return kind.cast(event);
            }
        }
    }

    static <E extends Event> E once(EventRequest request, Class<E> kind) throws InterruptedException {
        request.enable();
        E event = await(kind);
        requests.deleteEventRequest(request);
        return event;
    }

    /** The script begins when the main class has been prepared. */
    static void debug(String[] launcher, String agentOptions, String mainClass, Script script) throws Exception {
        var listener = Bootstrap.virtualMachineManager().listeningConnectors().stream()
            .filter(each -> each.transport().name().equals("dt_socket")).findFirst().orElseThrow();
        var settings = listener.defaultArguments();
        settings.get("localAddress").setValue("127.0.0.1");
        settings.get("timeout").setValue("120000");
        String port = listener.startListening(settings).replaceAll(".*:", "");
        List<String> command = new ArrayList<>(List.of(launcher));
        command.addAll(List.of("-agentlib:jdwp=" + agentOptions + ",address=127.0.0.1:" + port, mainClass));
        Process process = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
        try {
            vm = listener.accept(settings);
            vm.eventQueue().remove();
            requests = vm.eventRequestManager();
            ClassPrepareRequest prepare = requests.createClassPrepareRequest();
            prepare.addClassFilter(mainClass);
            script.run(process, once(prepare, ClassPrepareEvent.class).referenceType());
        } finally {
            process.destroyForcibly();
        }
    }
}
