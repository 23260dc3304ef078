#include "cli/terminal.h"

#include <signal.h>
#include <unistd.h>

static volatile sig_atomic_t interrupted;

static gboolean is_hazard(gunichar c)
{
    gboolean reorders = (c >= 0x202a && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
    return reorders || (g_unichar_iscntrl(c) && c != '\n' && c != '\t');
}

void terminal_write(FILE *stream, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autoptr(GString) safe = g_string_new(NULL);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        if (is_hazard(c))
            g_string_append_printf(safe, "<U+%04X>", c);
        else
            g_string_append_unichar(safe, c);
    }
    fputs(safe->str, stream);
    fflush(stream);
}

void terminal_say(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    terminal_write(stderr, text);
}

char *terminal_fit(const char *text, guint width)
{
    GString *fitted = g_string_new(NULL);
    guint used = 0;
    for (const char *at = text; *at && *at != '\n'; at = g_utf8_next_char(at)) {
        guint columns = 1 + (guint)g_unichar_iswide(g_utf8_get_char(at));
        if (used + columns > width)
            break;
        used += columns;
        g_string_append_unichar(fitted, g_utf8_get_char(at));
    }
    g_string_append_printf(fitted, "%*s", (int)(width - used), "");
    return g_string_free(fitted, FALSE);
}

gboolean terminal_can_ask(void)
{
    return isatty(STDIN_FILENO) && isatty(STDERR_FILENO);
}

/* People press Enter while they wait, and that must not accept a plan that they have not seen. */
static void skip_early_enters(void)
{
    GPollFD typed = {.fd = STDIN_FILENO, .events = G_IO_IN};
    int first = '\n';
    while (first == '\n' && g_poll(&typed, 1, 0) > 0)
        first = getchar();
    if (first != '\n')
        ungetc(first, stdin);
}

char *terminal_ask(const char *prompt)
{
    skip_early_enters();
    terminal_say("%s ", prompt);
    g_autofree char *line = NULL;
    gsize size = 0;
    if (getline(&line, &size, stdin) >= 0 && !interrupted)
        return g_strstrip(g_utf8_make_valid(line, -1));
    terminal_say("\n");
    return NULL;
}

static void note_interrupt(int number)
{
    interrupted = number;
}

void terminal_catch_interrupts(void)
{
    /* Without SA_RESTART a prompt returns too. A second signal kills, which the journal also survives. */
    struct sigaction action = {.sa_handler = note_interrupt, .sa_flags = (int)SA_RESETHAND};
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    for (gsize i = 0; i < G_N_ELEMENTS(numbers); i++) {
        struct sigaction inherited;
        gboolean under_nohup =
            numbers[i] == SIGHUP && !sigaction(SIGHUP, NULL, &inherited) && inherited.sa_handler == SIG_IGN;
        if (!under_nohup)
            sigaction(numbers[i], &action, NULL);
    }
}

gboolean terminal_is_interrupted(void)
{
    return interrupted != 0;
}

gboolean terminal_take_ctrl_c(void)
{
    if (interrupted != SIGINT)
        return FALSE;
    interrupted = 0;
    terminal_catch_interrupts();
    return TRUE;
}
