"""Confines code that a model wrote. It sees the system's programs and one folder, and keeps the network."""
from pathlib import Path

PYTHON = "/usr/bin/python3"  # the interpreter and libraries that Cadre's sandbox uses
SYSTEM = ["/usr", "/bin", "/lib", "/lib64", "/etc/alternatives", "/etc/ld.so.cache", "/etc/ssl", "/etc/fonts",
          "/etc/matplotlibrc"]
ENVIRONMENT = {
    "PATH": "/usr/bin:/bin", "HOME": "/tmp", "LANG": "C.UTF-8", "MPLBACKEND": "Agg",
    "OPENBLAS_NUM_THREADS": "1", "HF_HUB_OFFLINE": "1", "HF_HUB_DISABLE_TELEMETRY": "1",
    "LANGSMITH_TRACING": "false", "OTEL_SDK_DISABLED": "true", "CREWAI_DISABLE_TELEMETRY": "true",
    "CREWAI_DISABLE_TRACKING": "true", "CREWAI_DISABLE_VERSION_CHECK": "true",
    "CREWAI_TRACING_ENABLED": "false",
}


def confine(command: list[str], writable: Path, start_in: Path, readable: list[Path]) -> list[str]:
    words = ["bwrap", "--unshare-pid", "--die-with-parent", "--cap-drop", "ALL", "--clearenv",
             "--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp"]
    for name, value in ENVIRONMENT.items():
        words += ["--setenv", name, value]
    for path in [*SYSTEM, *map(str, readable)]:
        words += ["--ro-bind-try", path, path]
    return [*words, "--bind", str(writable), str(writable), "--chdir", str(start_in), *command]
