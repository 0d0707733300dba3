import com.sun.jdi.*;
import com.sun.jdi.event.*;
import com.sun.jdi.request.*;
import java.util.*;

/** Debugs Rally through JDI, under the launcher that is given, and prints what it sees. */
public class RallySession extends JdiSession {
    static void show(String label, ThreadReference thread) throws Exception {
        System.out.println(label + ": " + thread.name() + " " + thread.isVirtual() + " " + thread.isSuspended() + " " + thread.threadGroup().name());
        for (StackFrame frame : thread.frames()) {
            if (!frame.location().declaringType().name().equals("Rally")) continue;
            StringBuilder line = new StringBuilder("  " + frame.location().method().name() + ":" + frame.location().lineNumber());
            for (LocalVariable local : frame.visibleVariables()) {
                Value value = frame.getValue(local);
                if (value instanceof PrimitiveValue || value instanceof StringReference) line.append(" " + local.name() + "=" + value);
            }
            System.out.println(line);
        }
    }

    static void step(ThreadReference thread, int depth) throws Exception {
        StepRequest request = requests.createStepRequest(thread, StepRequest.STEP_LINE, depth);
        for (String pattern : List.of("java.*", "jdk.*")) request.addClassExclusionFilter(pattern);
        request.addCountFilter(1);
        show("step", once(request, StepEvent.class).thread());
    }

    public static void main(String[] launcher) throws Exception {
        debug(launcher, "transport=dt_socket,includevirtualthreads=y", "Rally", (process, mainClass) -> {
            Method hit = mainClass.methodsByName("hit").get(0);
            ThreadReference left = once(requests.createBreakpointRequest(hit.location()), BreakpointEvent.class).thread();
            show("breakpoint", left);
            ThreadReference right = vm.allThreads().stream().filter(each -> each.name().equals("right")).findFirst().orElseThrow();
            show("parked " + right.status(), right);

            // It stays behind while the other goes on, and so the other must park within a step.
            right.suspend();
            for (int i = 0; i < 2; i++) step(left, StepRequest.STEP_OVER);
            show("held", right);
            right.resume();
            step(left, StepRequest.STEP_OVER);
            left.frame(0).setValue(left.frame(0).visibleVariableByName("back"), vm.mirrorOf(40));
            step(left, StepRequest.STEP_OUT);
            ThreadDeathRequest death = requests.createThreadDeathRequest();
            death.addThreadFilter(left);
            System.out.println("ends " + once(death, ThreadDeathEvent.class).thread().name());
            vm.dispose();
            System.out.println(new TreeSet<>(new String(process.getInputStream().readAllBytes()).lines().toList()) + " " + process.waitFor());
        });
    }
}
