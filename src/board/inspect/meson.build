sources += files(
  'detail.c',
  'plan_file.c',
  'preview.c',
  'tracing.c',
)
