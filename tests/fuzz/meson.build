fuzz_targets = files('documents.c', 'fuzz.c', 'prose.c', 'replies.c', 'settings.c', 'targets.c', 'values.c')

test('fuzz', executable('test_fuzz', 'test_fuzz.c', fuzz_targets, dependencies: core),
     env: {'G_TEST_SRCDIR': meson.current_source_dir()}, protocol: 'tap', timeout: 120)

if cc.get_id() == 'clang'
  executable('fuzz', 'libfuzzer.c', fuzz_targets, dependencies: core, build_by_default: false,
             c_args: '-DSEEDS_FOLDER="@0@"'.format(meson.current_source_dir()), link_args: '-fsanitize=fuzzer')
endif
