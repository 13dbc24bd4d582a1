#include "file.h"

#include "format.h"
#include "options.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/magic.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

enum { LARGEST_BLOCK = 256 * 1024, MOST_NUMBERED_NAMES = 1000 };
_Static_assert(TRACEPOINT_EVENT_BYTES < 4096, "a first block has room for only one page");
enum file_state { FILE_UNOPENED, FILE_OPEN, FILE_ENDED };

static struct {
    pthread_mutex_t lock;
    int cancel_state; /* of the thread that holds the lock */
    const char *directory;
    char started[32], path[PATH_MAX];
    enum file_state state;
    int fd;
    struct stat identity;
    bool mappable;
    off_t size;
    char spaces[LARGEST_BLOCK];
} file = {0};

/* A thread that was cancelled in a write would keep the lock for ever. */
static void lock_file(void)
{
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    pthread_mutex_lock(&file.lock);
    file.cancel_state = cancel_state;
}

static void unlock_file(void)
{
    int cancel_state = file.cancel_state;
    pthread_mutex_unlock(&file.lock);
    pthread_setcancelstate(cancel_state, NULL);
}

void tracepoint_file_configure(const char *directory)
{
    time_t now = time(NULL);
    struct tm calendar;
    pthread_mutex_init(&file.lock, NULL);
    file.directory = directory;
    if (localtime_r(&now, &calendar))
        strftime(file.started, sizeof file.started, "%Y%m%d-%H%M%S", &calendar);
}

/* A program may close every descriptor, and get our number again for a file of its own. */
static bool still_ours(void)
{
    struct stat now;
    return fstat(file.fd, &now) == 0 && now.st_dev == file.identity.st_dev &&
           now.st_ino == file.identity.st_ino;
}

static void end_file(void)
{
    if (file.state == FILE_OPEN && still_ours())
        close(file.fd);
    file.state = FILE_ENDED;
}

static bool give_up(const char *action, int code)
{
    tracepoint_warn("cannot %s %s: %s; the program goes on, untraced", action, file.path,
                    strerror(code));
    if (file.state == FILE_UNOPENED)
        file.path[0] = '\0';
    end_file();
    return false;
}

static bool write_at_end(const char *bytes, size_t length)
{
    struct rlimit limit;
    if (!still_ours())
        return give_up("write", EBADF);
    /* Passing the limit would raise SIGXFSZ, which ends the program. */
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && (rlim_t)file.size + length > limit.rlim_cur)
        return give_up("write", EFBIG);
    while (length > 0) {
        ssize_t written = pwrite(file.fd, bytes, length, file.size);
        if (written < 0 && errno == EINTR)
            continue;
        if (written <= 0)
            return give_up("write", written < 0 ? errno : ENOSPC);
        bytes += written;
        length -= (size_t)written;
        file.size += written;
    }
    return true;
}

/* Where a store into written pages can need new space (Btrfs, ZFS, NFS), a full disk would
 * raise SIGBUS. There each event is a write. */
static bool overwrites_in_place(int fd)
{
    struct statfs system;
    return fstatfs(fd, &system) == 0 &&
           (system.f_type == EXT4_SUPER_MAGIC || system.f_type == XFS_SUPER_MAGIC ||
            system.f_type == TMPFS_MAGIC || system.f_type == OVERLAYFS_SUPER_MAGIC);
}

/* A failure shows when the file is created. */
static void make_folders(char *path)
{
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0777);
        *slash = '/';
    }
}

/* A process keeps its number across exec, so the name may be taken. */
static bool create_file(void)
{
    for (int attempt = 1; attempt <= MOST_NUMBERED_NAMES; attempt++) {
        char suffix[16] = "";
        if (attempt > 1)
            snprintf(suffix, sizeof suffix, "_%d", attempt);
        if (snprintf(file.path, sizeof file.path, "%s/%.64s_%s_%d%s.trace.json", file.directory,
                     program_invocation_short_name, file.started, getpid(), suffix) >= PATH_MAX)
            return give_up("create", ENAMETOOLONG);
        make_folders(file.path);
        file.fd = open(file.path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (file.fd >= 0)
            return true;
        if (errno != EEXIST)
            break;
    }
    return give_up("create", errno);
}

static bool write_process_name(const char *before, const char *after)
{
    char line[TRACEPOINT_EVENT_BYTES], name[TRACEPOINT_LABEL_BYTES + 1];
    *tracepoint_put_escaped(name, program_invocation_short_name, TRACEPOINT_LABEL_BYTES) = '\0';
    int length = snprintf(
        line, sizeof line,
        "%s{\"ph\":\"M\",\"name\":\"process_name\",\"pid\":%d,\"args\":{\"name\":\"%s\"}}%s",
        before, getpid(), name, after);
    return write_at_end(line, (size_t)length);
}

static bool ensure_open(void)
{
    if (file.state != FILE_UNOPENED)
        return file.state == FILE_OPEN;
    if (!create_file())
        return false;
    fstat(file.fd, &file.identity);
    file.state = FILE_OPEN;
    file.size = 0;
    file.mappable = overwrites_in_place(file.fd);
    return write_process_name("[\n", ",\n");
}

static void unmap(struct tracepoint_block *block)
{
    if (block->bytes)
        munmap(block->bytes, block->size);
    *block = (struct tracepoint_block){0};
}

/* Writing the spaces reserves the disk space, so a full disk is an error here and not a signal
 * later. A mapping starts on a page, and so may overlap the block before, which it leaves alone. */
static bool claim_block(struct tracepoint_block *block, size_t length)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE), skipped = (size_t)file.size % page;
    size_t size = block->size ? 2 * block->size : 2 * page;
    size = size < LARGEST_BLOCK ? size : LARGEST_BLOCK;
    off_t offset = file.size - (off_t)skipped;
    if (!file.spaces[0]) {
        memset(file.spaces, ' ', LARGEST_BLOCK);
        file.spaces[LARGEST_BLOCK - 1] = '\n';
    }
    unmap(block);
    if (skipped + length >= size ||
        !write_at_end(file.spaces + LARGEST_BLOCK - (size - skipped), size - skipped))
        return false;
    char *bytes = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file.fd, offset);
    if (bytes == MAP_FAILED)
        return false;
    madvise(bytes, size, MADV_DONTFORK);
#ifdef MADV_POPULATE_WRITE
    madvise(bytes, size, MADV_POPULATE_WRITE); /* cheaper than a fault for each page */
#endif
    *block = (struct tracepoint_block){bytes, size, skipped, offset};
    return true;
}

/* The brace goes in last. A line that a kill interrupts starts with '~', and the reader skips
 * it. */
static void store(struct tracepoint_block *block, const char *line, size_t length)
{
    char *at = block->bytes + block->used;
    at[0] = '~';
    atomic_signal_fence(memory_order_seq_cst);
    memcpy(at + 1, line + 1, length - 2);
    atomic_signal_fence(memory_order_seq_cst);
    at[0] = line[0];
    atomic_signal_fence(memory_order_seq_cst);
    at[length - 1] = line[length - 1];
    block->used += length;
}

bool tracepoint_file_append(struct tracepoint_block *block, const char *line, size_t length)
{
    bool ok = true;
    if (block->used + length >= block->size) {
        int host_errno = errno;
        lock_file();
        if (ensure_open() && file.mappable)
            file.mappable = claim_block(block, length);
        else
            unmap(block);
        ok = block->bytes || (file.state == FILE_OPEN && write_at_end(line, length));
        unlock_file();
        errno = host_errno;
    }
    if (block->bytes)
        store(block, line, length);
    return ok;
}

void tracepoint_file_release(struct tracepoint_block *block)
{
    off_t used_end = block->offset + (off_t)block->used;
    lock_file();
    bool is_last = block->bytes && block->offset + (off_t)block->size == file.size;
    unmap(block);
    if (is_last && file.state == FILE_OPEN && still_ours() && ftruncate(file.fd, used_end) == 0)
        file.size = used_end;
    unlock_file();
}

const char *tracepoint_file_path(void)
{
    lock_file();
    ensure_open();
    const char *path = file.path[0] ? file.path : NULL;
    unlock_file();
    return path;
}

void tracepoint_file_close(void)
{
    lock_file();
    /* Every line ends with a comma, so the array needs one more element. */
    if (file.state == FILE_OPEN)
        write_process_name("", "\n]\n");
    end_file();
    unlock_file();
}

void tracepoint_file_before_fork(void)
{
    lock_file();
}

void tracepoint_file_after_fork(bool in_child)
{
    if (in_child) {
        bool had_ended = file.state == FILE_ENDED;
        end_file();
        file.state = had_ended ? FILE_ENDED : FILE_UNOPENED;
        file.path[0] = '\0';
    }
    unlock_file();
}
