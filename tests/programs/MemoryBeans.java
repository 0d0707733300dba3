// flags: -Xmx128m -XX:+UseSerialGC
import com.sun.management.GarbageCollectionNotificationInfo;
import com.sun.management.GarbageCollectorMXBean;
import com.sun.management.GcInfo;
import java.lang.management.*;
import java.util.concurrent.*;
import javax.management.*;
import javax.management.openmbean.CompositeData;

/** What monitoring libraries ask about the heap: past collections, listeners and thresholds. */
public class MemoryBeans {
    static final int MB = 1 << 20;
    static byte[] kept;

    static BlockingQueue<Notification> listenTo(Object... beans) {
        BlockingQueue<Notification> heard = new LinkedBlockingQueue<>();
        for (Object bean : beans) ((NotificationEmitter) bean).addNotificationListener((n, h) -> heard.add(n), null, null);
        return heard;
    }

    static void collections() throws Exception {
        var collectors = ManagementFactory.getPlatformMXBeans(GarbageCollectorMXBean.class);
        var heard = listenTo(collectors.toArray());
        System.gc();
        GarbageCollectionNotificationInfo notice;
        do {
            notice = GarbageCollectionNotificationInfo.from((CompositeData) heard.take().getUserData());
        } while (!notice.getGcCause().equals("System.gc()"));
        System.out.println(notice.getGcAction());
        for (var collector : collectors) {
            if (!collector.getName().equals(notice.getGcName())) continue;
            GcInfo last = collector.getLastGcInfo();
            System.out.println("numbered " + (last.getId() >= notice.getGcInfo().getId() && last.getId() > 0));
            System.out.println("in order " + (0 <= last.getStartTime() && last.getStartTime() <= last.getEndTime()));
            System.out.println("threads " + last.get("GcThreadCount"));
            for (String pool : collector.getMemoryPoolNames()) {
                if (last.getMemoryUsageAfterGc().get(pool) == null) System.out.println("no usage of " + pool);
            }
        }
    }

    static void thresholds() throws Exception {
        MemoryPoolMXBean old = ManagementFactory.getMemoryPoolMXBeans().stream()
            .filter(pool -> pool.getType() == MemoryType.HEAP && pool.isUsageThresholdSupported()).findAny().get();
        var heard = listenTo(ManagementFactory.getMemoryMXBean());
        old.setUsageThreshold(30 * MB);
        System.out.println("exceeded " + old.isUsageThresholdExceeded());
        kept = new byte[40 * MB];
        System.gc();
        System.out.println(heard.take().getType() + " " + old.getUsageThresholdCount());

        old.setCollectionUsageThreshold(30 * MB);
        System.gc();
        Notification notice = heard.take();
        var info = MemoryNotificationInfo.from((CompositeData) notice.getUserData());
        System.out.println(notice.getType() + " " + (info.getUsage().getUsed() >= 40 * MB));

        kept = null;
        System.gc();
        System.out.println("after collection " + (old.getCollectionUsage().getUsed() < 30 * MB));
        System.out.println("peak " + (old.getPeakUsage().getUsed() >= 40 * MB));
        old.resetPeakUsage();
        System.out.println("peak " + (old.getPeakUsage().getUsed() >= 40 * MB));
    }

    /** Exporters read every attribute of every bean. */
    static void attributes() throws Exception {
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        for (ObjectName name : server.queryNames(null, null)) {
            for (MBeanAttributeInfo attribute : server.getMBeanInfo(name).getAttributes()) {
                try {
                    server.getAttribute(name, attribute.getName());
                } catch (RuntimeMBeanException e) {
                    if (!attribute.getName().contains("Threshold")) System.out.println(name + " " + attribute + " " + e);
                }
            }
        }
    }

    public static void main(String[] args) throws Exception {
        collections();
        thresholds();
        attributes();
    }
}
