"""Makes each framework's virtual environment, with pinned versions, unless it is already there."""
import shutil
import subprocess
import sys
from pathlib import Path

from sandbox import PYTHON

# smolagents runs the model's code in its own process; the others run it with the system's Python.
PINS = {
    "smolagents": ["smolagents==1.26.0", "openai==3.77.0", "pandas==3.1.2", "scipy==1.17.1",
                   "scikit-learn==1.9.1", "pytest==9.2.0"],
    "langgraph": ["langgraph==1.3.6", "langchain==1.7.1", "langchain-openai==1.8.11"],
    "crewai": ["crewai==1.15.44"],
}


def interpreter(name: str, venvs: Path) -> str:
    if name not in PINS:
        return PYTHON
    venv = venvs / f"peer-{name}"
    python = str(venv / "bin" / "python")
    if not venv.exists():
        print(f"Installing {name} in {venv}.", file=sys.stderr)
        try:
            subprocess.run([sys.executable, "-m", "venv", venv], check=True)
            subprocess.run([python, "-m", "pip", "install", "--quiet", *PINS[name]], check=True)
        except BaseException:
            shutil.rmtree(venv, ignore_errors=True)
            raise
    return python


def describe(python: str, package: str) -> tuple[str, list[Path]]:
    """The package's version, and the folders that the interpreter needs."""
    code = (f"import sys, importlib.metadata as m; print(m.version({package!r}), sys.prefix, "
            "sys.base_prefix, sep='\\n')")
    version, *folders = subprocess.check_output([python, "-c", code], text=True).splitlines()
    return version, [Path(folder) for folder in folders]
