sources += files(
  'brief.c',
  'chooser.c',
  'concluding.c',
  'context.c',
  'dictation.c',
  'directory.c',
  'following.c',
  'transcript.c',
  'turn.c',
)
