import com.sun.management.HotSpotDiagnosticMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.TreeSet;
import javax.management.Descriptor;
import javax.management.MBeanOperationInfo;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import javax.management.RuntimeMBeanException;

/** Prints what the diagnostic beans of any VM must agree on. */
public class Beans {
  static final MBeanServer server = ManagementFactory.getPlatformMBeanServer();
  static ObjectName commands;

  static String run(String operation, String... arguments) throws Exception {
    try {
      return (String) server.invoke(commands, operation, new Object[] {arguments}, new String[] {String[].class.getName()});
    } catch (RuntimeMBeanException e) {
      return e.getCause().getClass().getName();
    }
  }

  public static void main(String[] arguments) throws Exception {
    commands = new ObjectName("com.sun.management:type=DiagnosticCommand");
    Set<String> shown = Set.of("threadPrint", "gcClassHistogram", "gcRun", "vmSystemProperties", "vmSetFlag", "gcHeapDump", "managementAgentStart");
    for (MBeanOperationInfo operation : server.getMBeanInfo(commands).getOperations()) {
      if (!shown.contains(operation.getName())) continue;
      Descriptor about = operation.getDescriptor();
      System.out.println(about.getFieldValue("dcmd.name") + " " + about.getFieldValue("dcmd.permissionName"));
      if (!(about.getFieldValue("dcmd.arguments") instanceof Descriptor all)) continue;
      for (String name : new TreeSet<>(Set.of(all.getFieldNames()))) {
        Descriptor each = (Descriptor) all.getFieldValue(name);
        System.out.println("  " + name + " " + each.getFieldValue("dcmd.arg.type") + " " + each.getFieldValue("dcmd.arg.isOption"));
      }
    }
    System.setProperty("answer", "42");
    System.out.println(run("vmSystemProperties").contains("\nanswer=42\n"));
    System.out.println(run("threadPrint", "-l").contains("at Beans.main(Beans.java:"));
    System.out.println(run("gcClassHistogram").contains(" java.lang.String "));
    System.out.println(run("gcRun").isEmpty() + " " + run("gcRunFinalization").isEmpty());
    System.out.println(run("threadPrint", "-z"));
    System.out.println(run("vmUptime", "\nVM.flags"));

    var diagnostic = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
    diagnostic.setVMOption("HeapDumpOnOutOfMemoryError", "true");
    diagnostic.setVMOption("HeapDumpGzipLevel", "3");
    run("vmSetFlag", "HeapDumpPath", "'some where'");
    for (String name : new String[] {"HeapDumpOnOutOfMemoryError", "HeapDumpGzipLevel", "HeapDumpPath"}) {
      System.out.println(diagnostic.getVMOption(name).getValue() + " " + diagnostic.getVMOption(name).isWriteable());
    }
    System.out.println(diagnostic.getVMOption("HeapDumpGzipLevel").getOrigin());
    for (String name : new String[] {"HeapDumpGzipLevel", "MaxHeapSize"}) {
      try {
        diagnostic.setVMOption(name, "10");
      } catch (IllegalArgumentException e) {
        System.out.println(name + " is not 10");
      }
    }

    diagnostic.dumpHeap("bean.hprof", true);
    System.out.println(new String(Files.readAllBytes(Path.of("bean.hprof")), 0, 18));
    try {
      diagnostic.dumpHeap("bean.hprof", false);
    } catch (IOException e) {
      System.out.println(e);
    }
  }
}
