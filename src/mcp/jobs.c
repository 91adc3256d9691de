#include "mcp/jobs.h"

static uv_once_t once = UV_ONCE_INIT;
static uv_mutex_t mutex;
static uv_cond_t work_ready;
static uv_cond_t job_done;
/* Running and waiting, in order of arrival. */
static Job *jobs;
static size_t job_count;
static size_t thread_count;

static void initialise(void)
{
    uv_mutex_init(&mutex);
    uv_cond_init(&work_ready);
    uv_cond_init(&job_done);
}

static uv_mutex_t *jobs_mutex(void)
{
    uv_once(&once, initialise);
    return &mutex;
}

static Job *next_job(void)
{
    LOCK_SCOPE(&mutex);
    for (;; uv_cond_wait(&work_ready, &mutex)) {
        for (Job *job = jobs; job; job = job->next) {
            if (!job->started && !job->waits_for_lane) {
                job->started = true;
                return job;
            }
        }
    }
}

/* Lets the next in its lane go, which this thread is about to be free for. */
static void remove_job(Job *job)
{
    LOCK_SCOPE(&mutex);
    Job **link = &jobs;
    while (*link != job)
        link = &(*link)->next;
    *link = job->next;
    for (Job *other = job->next; job->lane && other; other = other->next) {
        if (text_equal(other->lane, job->lane)) {
            other->waits_for_lane = false;
            break;
        }
    }
}

static void work(void *unused)
{
    (void)unused;
    for (;;) {
        Job *job = next_job();
        job->run(job);
        remove_job(job);
        job->dispose(job);
        LOCK_SCOPE(&mutex);
        job_count--;
        uv_cond_broadcast(&job_done);
    }
}

bool jobs_submit(Job *job)
{
    LOCK_SCOPE(jobs_mutex());
    if (job_count == JOBS_MAX_PENDING)
        return false;
    size_t runnable = 0;
    Job **link = &jobs;
    for (; *link; link = &(*link)->next) {
        runnable += !(*link)->waits_for_lane;
        job->waits_for_lane |= job->lane && text_equal((*link)->lane, job->lane);
    }
    uv_thread_t thread;
    if (!job->waits_for_lane && runnable >= thread_count && thread_count < JOBS_MAX_THREADS)
        thread_count += uv_thread_create(&thread, work, NULL) == 0;
    if (!thread_count)
        return false;
    *link = job;
    job_count++;
    uv_cond_signal(&work_ready);
    return true;
}

void jobs_cancel(const char *id)
{
    LOCK_SCOPE(jobs_mutex());
    for (Job *job = jobs; job; job = job->next) {
        if (!id || text_equal(job->id, id))
            atomic_store(&job->call.cancelled, true);
    }
}

bool jobs_finish_within(uint64_t milliseconds)
{
    uint64_t until = clock_ms() + milliseconds;
    LOCK_SCOPE(jobs_mutex());
    for (uint64_t now; job_count && (now = clock_ms()) < until;)
        (void)uv_cond_timedwait(&job_done, &mutex, (until - now) * 1000000);
    return !job_count;
}
