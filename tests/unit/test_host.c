// The limits of control groups, read from a tree of files like the kernel's.
#include <ftw.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cmocka.h>

#include "core/host.h"

static char mount[] = "/tmp/fdtd-groups-XXXXXX";

static int enter_mount(void **state) {
    (void)state;
    return mkdtemp(mount) ? chdir(mount) : -1;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)status, (void)type, (void)walk;
    return remove(path);
}

static int remove_mount(void **state) {
    (void)state;
    return nftw(mount, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static void put(const char *path, const char *text) {
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(text, file);
    fclose(file);
}

static Quota quota_of(const char *list) {
    put("list", list);
    return host_quota_in("list", mount);
}

static void version_2_takes_the_least_of_the_groups_above(void **state) {
    (void)state;
    assert_int_equal(mkdir("job", 0700) | mkdir("job/step", 0700), 0);
    put("job/step/cpu.max", "max 100000\n");
    put("job/step/memory.max", "max\n");
    const Quota unlimited = quota_of("0::/job/step\n");
    assert_true(isinf(unlimited.cores) && isinf(unlimited.bytes));
    put("job/cpu.max", "125000 50000\n");
    put("job/memory.max", "4096\n");
    const Quota limited = quota_of("0::/job/step\n");
    assert_true(limited.cores == 2.5 && limited.bytes == 4096);
}

// A container sees its own group at the mount, under the name that it has on the host.
static void version_1_in_a_container(void **state) {
    (void)state;
    static const char list[] = "5:memory:/docker/1\n3:cpu,cpuacct:/docker/1\n1:name=systemd:/\n";
    assert_int_equal(mkdir("memory", 0700) | mkdir("cpu,cpuacct", 0700), 0);
    put("memory/memory.limit_in_bytes", "8192\n");
    put("cpu,cpuacct/cpu.cfs_period_us", "100000\n");
    put("cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
    assert_true(isinf(quota_of(list).cores) && quota_of(list).bytes == 8192);
    put("cpu,cpuacct/cpu.cfs_quota_us", "50000\n");
    assert_true(quota_of(list).cores == 0.5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(version_2_takes_the_least_of_the_groups_above),
        cmocka_unit_test(version_1_in_a_container),
    };
    return cmocka_run_group_tests(tests, enter_mount, remove_mount);
}
