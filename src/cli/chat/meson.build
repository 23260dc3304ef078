cli_sources += files(
  'chat.c',
  'display.c',
  'editor.c',
  'session.c',
  'slash.c',
)
