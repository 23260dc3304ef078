sources += files(
  'form.c',
)
