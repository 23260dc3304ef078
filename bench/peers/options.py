"""The options that the commands share."""
import argparse
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]


def full_path(text: str) -> Path:
    return Path(text).absolute()


def common_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--state", type=full_path, metavar="DIR", default=HERE / "state",
                        help="where results are kept (bench/peers/state)")
    return parser


def add_programs(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--cadre", type=full_path, metavar="PATH", default=ROOT / "build" / "cadre")
    parser.add_argument("--venvs", type=full_path, metavar="DIR", default=HERE / "state",
                        help="holds the environments peer-NAME, which are made if absent (bench/peers/state)")


def add_data(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--data", type=full_path, metavar="DIR", default=ROOT.parent / "shared" / "data",
                        help="holds dabench/ and xquad/ (../shared/data)")
