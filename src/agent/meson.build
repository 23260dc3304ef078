sources += files(
  'brief.c',
  'chooser.c',
  'context.c',
  'dictation.c',
  'directory.c',
  'transcript.c',
  'turn.c',
)
