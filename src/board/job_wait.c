/* A step's wait for a timer or a signal. */
#include "board/job.h"

#include "board/readiness.h"

static json_t *sleep_named(const Step *step, const char *key)
{
    json_each (event, step->events)
        if (json_text_is(event, "type", "slept") && json_text_is(event, "key", key))
            return event;
    return NULL;
}

gboolean job_wait(Job *job, const char *key, const char *signal, gint64 ms, Wait *outcome, GError **error)
{
    LEDGER_LOCKED(job->ledger);
    const json_t *earlier = sleep_named(job->step, key);
    gint64 until = earlier ? json_int(earlier, "until") : ms < 0 ? 0 : g_get_real_time() / 1000 + ms;
    g_autoptr(json_t) slept =
        json_pack("{ss ss ss* sI}", "type", "slept", "key", key, "for", signal, "until", (json_int_t)until);
    *outcome = task_has_signal(job->ledger->task, signal) ? WAIT_SIGNALLED
               : sleep_left_ms(slept) == 0                ? WAIT_TIMED_OUT
                                                          : WAIT_GOES_ON;
    return *outcome != WAIT_GOES_ON || job->port.record(&job->port, slept, error);
}
