sources += files(
  'journal.c',
  'store.c',
)
