/* A step's wait for a timer or a signal. */
#include "board/job.h"

#include "board/readiness.h"

static json_t *sleep_named(const Step *step, const char *key)
{
    json_t *last = NULL;
    json_each (event, step->events)
        if (json_text_is(event, "type", "slept") && json_text_is(event, "key", key))
            last = event;
    return last;
}

gboolean job_wait(Job *job, const char *key, const char *signal, gint64 ms, Wait *outcome, GError **error)
{
    LEDGER_LOCKED(job->ledger);
    const json_t *earlier = sleep_named(job->step, key);
    gboolean goes_on = earlier && !sleep_is_undated(earlier);
    json_int_t since = goes_on ? json_int(earlier, "since") : g_get_real_time() / 1000;
    json_int_t until = goes_on ? json_int(earlier, "until") : ms < 0 ? 0 : since + ms;
    g_autoptr(json_t) slept = json_pack("{ss ss ss* sI sI}", "type", "slept", "key", key, "for", signal,
                                        "since", since, "until", until);
    *outcome = task_has_signal(job->ledger->task, signal) ? WAIT_SIGNALLED
               : sleep_left_ms(slept) == 0                ? WAIT_TIMED_OUT
                                                          : WAIT_GOES_ON;
    return *outcome != WAIT_GOES_ON || job->port.record(&job->port, slept, error);
}
