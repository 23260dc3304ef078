sources += files(
  'assignment.c',
  'conversation.c',
  'delegate.c',
  'handoff.c',
  'history.c',
  'listen.c',
  'reply.c',
  'rights.c',
  'talk.c',
  'triage.c',
  'vet.c',
  'worker.c',
)
