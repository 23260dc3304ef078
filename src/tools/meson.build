sources += files(
)
subdir('forms')
