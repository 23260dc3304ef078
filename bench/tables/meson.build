executable('bench-tables', 'driver.c', dependencies: core, build_by_default: false)
