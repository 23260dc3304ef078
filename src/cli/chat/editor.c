#include "cli/chat/editor.h"

#include <histedit.h>
#include <langinfo.h>
#include <locale.h>
#include <unistd.h>

#define PROMPT "> "
#define PASTE_ON "\033[?2004h" /* the terminal marks pasted text, so that its line ends do not send it */
#define PASTE_OFF "\033[?2004l"
#define PASTE_BEGINS "\033[200~"
#define PASTE_ENDS "\033[201~"

enum {
    HISTORY_LINES = 1000,
    LOOK_MS = 50,
    MOST_PASTED_BYTES = 1 << 20,
};

struct Editor {
    EditLine *line;
    History *history;
    char *path;
    gboolean gave_way;
    gboolean (*has_news)(gboolean is_typing, gpointer data);
    gpointer data;
};

static Editor *editor_of(EditLine *line)
{
    Editor *editor = NULL;
    el_get(line, EL_CLIENTDATA, &editor);
    return editor;
}

static const char *prompt(G_GNUC_UNUSED EditLine *line)
{
    return PROMPT;
}

static gboolean wait_for_key(Editor *editor)
{
    const LineInfoW *shown = el_wline(editor->line);
    for (GPollFD keys = {.fd = STDIN_FILENO, .events = G_IO_IN}; g_poll(&keys, 1, LOOK_MS) <= 0;) {
        gboolean is_typing = shown->lastchar > shown->buffer;
        if ((editor->gave_way = editor->has_news(is_typing, editor->data))) {
            fputs(is_typing ? "\n" : "\r\033[K", stderr);
            return FALSE;
        }
    }
    return TRUE;
}

/* Bytes that are not UTF-8 are dropped. */
static int read_character(EditLine *line, wchar_t *character)
{
    Editor *editor = editor_of(line);
    mbstate_t state = {0};
    for (char byte; !editor->gave_way && wait_for_key(editor) && read(STDIN_FILENO, &byte, 1) == 1;) {
        gsize used = mbrtowc(character, &byte, 1, &state);
        if (used <= 1)
            return 1;
        if (used == (gsize)-1)
            state = (mbstate_t){0};
    }
    return 0;
}

static unsigned char insert_paste(EditLine *line, G_GNUC_UNUSED wint_t key)
{
    g_autoptr(GString) pasted = g_string_new(NULL);
    for (char byte, before = 0; pasted->len < MOST_PASTED_BYTES && read(STDIN_FILENO, &byte, 1) == 1;
         before = byte) {
        /* The terminal swaps CR and LF, so either may be the second half of a line end. */
        if (byte + before == '\r' + '\n' && (byte == '\r' || byte == '\n'))
            byte = 0;
        else
            g_string_append_c(pasted, byte == '\r' ? '\n' : byte);
        if (byte == '~' && g_str_has_suffix(pasted->str, PASTE_ENDS)) {
            g_string_truncate(pasted, pasted->len - strlen(PASTE_ENDS));
            break;
        }
    }
    g_autofree char *valid = g_utf8_make_valid(pasted->str, (gssize)pasted->len);
    el_insertstr(line, valid);
    return CC_REFRESH;
}

Editor *editor_new(void)
{
    /* A server's or a container's locale often cannot decode Chinese, though its terminal sends UTF-8. */
    if (!g_str_equal(nl_langinfo(CODESET), "UTF-8"))
        setlocale(LC_CTYPE, "C.UTF-8");
    Editor *editor = g_new(Editor, 1);
    *editor = (Editor){el_init("cadre", stdin, stderr, stderr), .history = history_init()};
    HistEvent event;
    history(editor->history, &event, H_SETSIZE, HISTORY_LINES);
    history(editor->history, &event, H_SETUNIQUE, 1);
    el_set(editor->line, EL_CLIENTDATA, editor);
    el_set(editor->line, EL_EDITOR, "emacs");
    el_set(editor->line, EL_PROMPT, prompt);
    el_set(editor->line, EL_HIST, history, editor->history);
    el_wset(editor->line, EL_GETCFN, read_character);
    /* libedit loses the cursor when it has the terminal shift Chinese characters, so it must write them anew.
     */
    static const char *const shifts[] = {"ic", "IC", "im", "dc", "DC"};
    for (gsize i = 0; i < G_N_ELEMENTS(shifts); i++)
        el_set(editor->line, EL_SETTC, shifts[i], "", NULL);
    el_set(editor->line, EL_BIND, "^R", "em-inc-search-prev", NULL);
    el_set(editor->line, EL_BIND, "^W", "ed-delete-prev-word", NULL);
    el_set(editor->line, EL_BIND, "\033[3~", "ed-delete-next-char", NULL);
    el_wset(editor->line, EL_ADDFN, L"paste", L"Insert pasted text",
            insert_paste); /* el_set would leak both */
    el_set(editor->line, EL_BIND, PASTE_BEGINS, "paste", NULL);
    return editor;
}

void editor_use_history(Editor *editor, const char *path)
{
    if (g_strcmp0(editor->path, path) == 0)
        return;
    g_free(editor->path);
    editor->path = g_strdup(path);
    HistEvent event;
    history(editor->history, &event, H_CLEAR);
    history(editor->history, &event, H_LOAD, path);
}

void editor_free(Editor *editor)
{
    el_end(editor->line);
    history_end(editor->history);
    g_free(editor->path);
    g_free(editor);
}

static void remember(Editor *editor, const char *line)
{
    HistEvent event;
    history(editor->history, &event, H_ENTER, line);
    history(editor->history, &event, H_SAVE, editor->path);
}

EditorResult editor_read(Editor *editor, gboolean (*has_news)(gboolean is_typing, gpointer data),
                         gpointer data, char **line)
{
    editor->has_news = has_news;
    editor->data = data;
    editor->gave_way = FALSE;
    el_resize(editor->line);
    fputs(PASTE_ON, stderr);
    int count;
    const char *read = el_gets(editor->line, &count);
    fputs(PASTE_OFF, stderr);
    if (editor->gave_way || !read)
        return editor->gave_way ? EDITOR_GAVE_WAY : EDITOR_END;
    *line = g_strstrip(g_utf8_make_valid(read, -1));
    if (**line)
        remember(editor, *line);
    return EDITOR_LINE;
}
